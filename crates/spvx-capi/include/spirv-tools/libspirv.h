// Lets code that was written for SPIRV-Tools keep its #include.
#include "../spvx.h"
