// The OpenGL runtime: contexts, pipelines, buffers, kernels and streams. Includes no GL header.
#pragma once

#include "shale/gl/buffer.hpp"
#include "shale/gl/context.hpp"
#include "shale/gl/kernel.hpp"
#include "shale/gl/pipeline.hpp"
#include "shale/gl/streams.hpp"
#include "shale/shale.hpp"
