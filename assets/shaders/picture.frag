#version 330 core
uniform sampler2D picture;
uniform vec2 filled; // where the finished rows end, and the middle of the last of them
in vec2 position;
out vec4 colour;

void main()
{
    if (position.x < 0.0 || position.x > 1.0 || position.y < 0.0 || position.y > filled.x) {
        discard;
    }
    colour = texture(picture, vec2(position.x, min(position.y, filled.y)));
}
