"""A metric of your own under each arithmetic: the accuracy of a small convolutional network on digits.

The images and labels are scikit-learn's copy of Alpaydin and Kaynak's handwritten digits, from the UCI
Machine Learning Repository. Needs `pip install torch scikit-learn`.
"""

import torch
from sklearn.datasets import load_digits
from torch import nn

import mxhw.torch

torch.manual_seed(1)
digits = load_digits()
images, labels = torch.tensor(digits.images[:, None] / 16).float(), torch.tensor(digits.target)
train, test = slice(0, 1000), slice(1000, None)

model = nn.Sequential(
    *(nn.Conv2d(1, 32, 3), nn.ReLU()),
    *(nn.Conv2d(32, 32, 3, stride=2), nn.ReLU()),
    *(nn.Flatten(), nn.Linear(128, 10)),
)
optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
for _ in range(100):
    batch = torch.randint(train.stop, (100,))
    optimiser.zero_grad()
    nn.functional.cross_entropy(model(images[batch]), labels[batch]).backward()
    optimiser.step()

reference = model(images[test]).detach()


def report(title: str) -> None:
    logits = model(images[test]).detach()
    accuracy = (logits.argmax(1) == labels[test]).float().mean()
    changed = (logits.argmax(1) != reference.argmax(1)).sum()
    error = (logits - reference).norm() / reference.norm()
    print(f"{title:20} accuracy {accuracy:.1%}, answers changed {changed:2}, error of the logits {error:.1%}")


report("FP32")
for options in ("--format mxint8", "--format nvfp4", "--scale-mantissa 4", "--format mxfp4"):
    with mxhw.torch.quantize(model, options):
        report(options)
