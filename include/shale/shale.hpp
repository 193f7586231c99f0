// The language, programs and their algebra, the compiler and the interpreter. Needs no OpenGL.
#pragma once

#include "shale/aggregates.hpp"
#include "shale/algebra.hpp"
#include "shale/compile.hpp"
#include "shale/control.hpp"
#include "shale/cpu.hpp"
#include "shale/debug.hpp"
#include "shale/functions.hpp"
#include "shale/kernel.hpp"
#include "shale/matrix.hpp"
#include "shale/program.hpp"
#include "shale/texture.hpp"
#include "shale/uniform.hpp"
#include "shale/vector.hpp"
