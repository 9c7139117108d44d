"""The servers that tests ask, both on 127.0.0.1: a stand-in, and a real `llama-server`."""

import json
import re
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def completion(content, finish="stop", tokens=None):
    """A whole reply. Without `tokens` it says nothing of its usage."""
    content = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish}
    usage = {"usage": {"prompt_tokens": tokens, "completion_tokens": 12}} if tokens else {}
    return 200, {"model": "stand-in-1", "choices": [choice], **usage}


def error(status, message, **headers):
    return status, {"error": {"message": message}}, headers


class StandIn(ThreadingHTTPServer):
    """Replies with what `answer(text)` gives: the content, or a status, a body and any headers.

    A word is a token. It reads at most `context` of them, as Ollama does.
    """

    daemon_threads = False
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = lambda text: {"reason": "It says so.", "label": "fact"}
        self.refuse = lambda body: None
        self.context = 10**9
        self.bodies, self.headers = [], []
        self.released = threading.Event()
        """A request that hangs waits for this."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that was stopped has hung up."""

    @property
    def texts(self):
        """What it was asked about, apart from the padded check for a cut prompt."""
        sent = (body["messages"][-1]["content"] for body in self.bodies)
        return [text for text in sent if not text.endswith(" and and and")]

    def respond(self, body):
        tokens = sum(len(each["content"].split()) for each in body["messages"])
        text = re.sub(r"( and){100,}$", "", body["messages"][-1]["content"])
        said = self.refuse(body) or self.answer(text)
        return said if type(said) is tuple else completion(said, tokens=min(tokens, self.context))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.headers.append(dict(self.headers))
        is_known = self.path == "/v1/chat/completions"
        status, reply, *headers = self.server.respond(body) if is_known else error(404, "No route")
        reply = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(reply), **dict(*headers)}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


@contextmanager
def llama_server(program, weights, key, context=4096):
    """Yield the address of a real server."""
    log = Path(weights).with_suffix(".log")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [program, "-m", weights, "--host", "127.0.0.1", "--port", port, "--api-key", key]
    command += ["--offline", "--no-webui", "-c", context, "--parallel", 1, "--threads", 1]
    with log.open("w") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while not re.search(
            "server is listening|all slots are idle", log.read_text(errors="replace")
        ):
            assert process.poll() is None, log.read_text(errors="replace")
            assert time.monotonic() < deadline
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


_LAYERS = {
    "model.embed_tokens": "token_embd",
    "model.norm": "output_norm",
    "model.layers": "blk",
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    "self_attn.o_proj": "attn_output",
    **{f"self_attn.{it}_proj": f"attn_{it}" for it in "qkv"},
    **{f"mlp.{it}_proj": f"ffn_{it}" for it in ("gate", "up", "down")},
}


def write_small_model(path):
    """Download a tiny model, and save it in llama.cpp's format. Its answers are chance."""
    import gguf
    import safetensors
    from huggingface_hub import hf_hub_download

    def fetched(name):
        return Path(hf_hub_download(SMALL_MODEL, name)).read_bytes()

    config, tokenizer = json.loads(fetched("config.json")), json.loads(fetched("tokenizer.json"))
    heads = {"q": config["num_attention_heads"], "k": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q"])
    writer.add_head_count_kv(heads["k"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    vocabulary, special = (
        tokenizer["model"]["vocab"],
        {it["content"] for it in tokenizer["added_tokens"]},
    )
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if it in special else kinds.NORMAL for it in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(json.loads(fetched("tokenizer_config.json"))["chat_template"])
    for name, tensor in safetensors.deserialize(fetched("model.safetensors")):
        bfloat16 = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        values = (bfloat16.astype(np.uint32) << 16).view(np.float32)
        if rotary := re.search(r"([qk])_proj", name):  # llama.cpp interleaves the two halves
            halves = values.reshape(heads[rotary[1]], 2, -1, values.shape[1])
            values = halves.swapaxes(1, 2).reshape(values.shape)
        for theirs, ours in _LAYERS.items():
            name = name.replace(theirs, ours)
        writer.add_tensor(name, values.astype(np.float16) if values.ndim > 1 else values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
