"""Stand-in workflows, in a module that a background process loads quickly."""

import os
import time


def write_until_stopped(study, progress):
    with study.transaction():
        study.set_setting("half", "done")
        while True:
            progress("Working", 1, 2)
            time.sleep(0.01)


def never_look_up(study, progress):
    progress("Working", 1, 2)
    time.sleep(600)


def divide_by_zero(study, progress):
    return 1 / 0


def die(study, progress):
    os._exit(1)


def echo(study, value):
    return value
