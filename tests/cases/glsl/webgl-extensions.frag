#extension GL_EXT_shader_texture_lod : enable
#extension GL_EXT_frag_depth : enable
#extension GL_EXT_draw_buffers : require
precision highp float;
uniform vec2 u_resolution;

uniform sampler2D uImage;

void main() {
    vec2 uv = gl_FragCoord.xy / u_resolution;
    vec4 level = texture2DLodEXT(uImage, uv, 2.0), slope = texture2DGradEXT(uImage, uv.yx, vec2(0.0), vec2(0.0));
    gl_FragDepthEXT = 0.25;
    gl_FragData[0] = (level + slope + texture2DProj(uImage, vec3(uv, 2.0))) / 3.0;
}
