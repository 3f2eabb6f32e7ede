#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in vec2 corner;
layout(location = 2) in float light_at_corner;
layout(location = 0) out float light;
layout(location = 1) out vec2 place;

void main() {
    gl_Position = position;
    light = light_at_corner;
    place = corner;
}
