/* A vertex and a fragment shader. Inputs and outputs take their locations from left to right. */
#include <spvx.h>

spvx_vertex void place(spvx_input float2 corner, spvx_input float3 colour, spvx_output float3 *shade,
                       spvx_builtin(SPVX_POSITION) float4 *position) {
    *position = (float4)(corner, 0, 1);
    *shade = colour;
}

spvx_fragment void paint(spvx_input float3 shade, spvx_output float4 *pixel) {
    *pixel = (float4)(shade, 1);
}
