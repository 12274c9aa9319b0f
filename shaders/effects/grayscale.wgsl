//! doc = "Removes all colour."
//! space = "display"
//! local = true

fn effect(p: vec2f) -> vec4f {
    let c = source(p);
    return vec4f(vec3f(luma(c.rgb)), c.a);
}
