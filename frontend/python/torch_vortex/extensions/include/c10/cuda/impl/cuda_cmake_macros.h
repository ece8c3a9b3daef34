// A CUDA build of PyTorch generates this. Vortex needs none of its settings.
#pragma once
