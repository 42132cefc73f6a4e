// As lighting.vert, and also the directions in which u and v grow along the surface.

attribute vec3 aVertexPosition;
attribute vec3 aNormalPosition;
attribute vec2 aTextureCoord;
attribute vec3 aVertexColor;
attribute vec3 aTangent;
attribute vec3 aBitangent;

uniform mat4 uModelMatrix;
uniform mat4 uViewProjectionMatrix;
uniform mat3 uWorldNormalMatrix;

// All in world space.
varying highp vec3 vFragPos;
varying highp vec3 vNormal;
varying highp vec3 vTangent;
varying highp vec3 vBitangent;

varying highp vec2 vTextureCoord;
varying highp vec3 vColor;

void main() {
    vFragPos = (uModelMatrix * vec4(aVertexPosition, 1.0)).xyz;
    vNormal = uWorldNormalMatrix * aNormalPosition;
    // Tangents lie in the surface, so they stretch with it as positions do.
    vTangent = (uModelMatrix * vec4(aTangent, 0.0)).xyz;
    vBitangent = (uModelMatrix * vec4(aBitangent, 0.0)).xyz;
    vTextureCoord = aTextureCoord;
    vColor = aVertexColor;
    gl_Position = uViewProjectionMatrix * vec4(vFragPos, 1.0);
}
