"""ResNet-50 with random weights, with each stage's stride in its 3 x 3 convolution."""

from torch import Tensor, nn

#: For each stage: the width of its bottlenecks, their number, and the first one's stride.
_STAGES = [(64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)]
_EXPANSION = 4


def _convolution(inputs: int, outputs: int, size: int, stride: int = 1) -> nn.Sequential:
    """A convolution and its batch norm."""
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    # With the default weights the image would fade out, and the result would test nothing.
    nn.init.kaiming_normal_(convolution.weight, nonlinearity="relu")
    norm = nn.BatchNorm2d(outputs)
    for values in (norm.weight, norm.running_var):
        nn.init.uniform_(values, 0.5, 1.0)
    for values in (norm.bias, norm.running_mean):
        nn.init.normal_(values, std=0.1)
    return nn.Sequential(convolution, norm)


class _Bottleneck(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int) -> None:
        super().__init__()
        outputs = width * _EXPANSION
        self.residual = nn.Sequential(
            _convolution(inputs, width, 1),
            nn.ReLU(inplace=True),
            _convolution(width, width, 3, stride),
            nn.ReLU(inplace=True),
            _convolution(width, outputs, 1),
        )
        is_same = inputs == outputs and stride == 1
        self.shortcut = nn.Identity() if is_same else _convolution(inputs, outputs, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        return self.residual(x).add_(self.shortcut(x)).relu_()


def resnet50() -> nn.Sequential:
    channels = 64
    layers = [_convolution(3, channels, 7, 2), nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)]
    for width, count, stride in _STAGES:
        for index in range(count):
            layers.append(_Bottleneck(channels, width, 1 if index else stride))
            channels = width * _EXPANSION
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels, 1000))
