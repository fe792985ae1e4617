"""Train a model: `python train.py --dataset funsd`."""

from jaxlink.cli.app import program, train

if __name__ == "__main__":
    program(train=train)()
