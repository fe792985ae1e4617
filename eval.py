"""Score a model: `python eval.py --dataset funsd`."""

from jaxlink.cli.app import evaluate, program

if __name__ == "__main__":
    program(eval=evaluate)()
