"""PyTorch training ResNet18 to stage 3 at 64 px, in batches of 64, with the images already in memory: train.py."""
import json
import time

import torch
from torch import nn


def convolution(inputs, outputs, side, stride):
    return nn.Sequential(nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False), nn.BatchNorm2d(outputs))


class Block(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.main = nn.Sequential(convolution(inputs, outputs, 3, stride), nn.ReLU(True), convolution(outputs, outputs, 3, 1))
        self.shortcut = convolution(inputs, outputs, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, maps):
        return torch.relu_(self.main(maps) + self.shortcut(maps))


def images_per_second(in_bfloat16):
    blocks = [Block(*sizes) for sizes in [(64, 64, 1), (64, 64, 1), (64, 128, 2), (128, 128, 1), (128, 256, 2), (256, 256, 1)]]
    stem = [convolution(3, 64, 7, 2), nn.ReLU(True), nn.MaxPool2d(3, 2, 1)]
    network = nn.Sequential(*stem, *blocks, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(256, 121))
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    images = torch.randn(64, 3, 64, 64).contiguous(memory_format=torch.channels_last)
    labels = torch.arange(64)
    warm_up, timed = 5, 40
    for step in range(warm_up + timed):
        if step == warm_up:
            start = time.perf_counter()
        with torch.autocast("cpu", enabled=in_bfloat16):
            loss = nn.functional.cross_entropy(network(images), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return {"imagesPerSecond": timed * len(images) / (time.perf_counter() - start)}


print(json.dumps({"pytorch": images_per_second(False), "pytorchInBfloat16": images_per_second(True)}))
