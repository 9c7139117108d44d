import pytest

from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds.drawing import draw_blocks
from tests.core.coding.town import PROTOCOL, TEAM, add_town


@pytest.fixture
def town(study):
    add_town(study)
    return study


@pytest.fixture
def drawn(town):
    draw_blocks(town, PROTOCOL, TEAM)
    return town


@pytest.fixture
def send(drawn, tmp_path):
    """Write the packets, and return each evaluator's."""

    def send(format="aisle", folder="out"):
        sent = write_packets(drawn, tmp_path / folder, PacketFormat(format))
        return {packet.evaluator: packet.path for packet in sent.packets}

    return send
