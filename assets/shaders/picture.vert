#version 330 core
// One triangle over the whole window. `placement` takes window pixels, from the top left, to the
// picture's texture coordinates.
uniform vec2 window;
uniform mat3x2 placement;
out vec2 position;

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    position = placement * vec3(corner * window, 1.0);
    gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
}
