#version 450
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 shade;
void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;
    shade = vec4(1);
    gl_Position = vec4(uv * 2 - 1, 0, 1);
}
