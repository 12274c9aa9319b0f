//! doc = "Stacked halos behind the picture, as CSS `text-shadow`. They swell with the intensity, so an animated one breathes."
//! fades_itself = true
//! local = true
//! grows = true
//! reach = "1.65 * layers + 2"
//! [params.layers]
//! type = "stops"
//! default = [[4, "#ffffff"], [10, "#ffb3d1"], [22, "#ff6b9d"], [44, "#ff1f78"]]
//! min = 0
//! unit = "lp"
//! doc = "Up to 8 of `(radius, colour)`, the first in front."
//! [blurs.halo]
//! each = "layers"
//! sigma = "layers * (1 + intensity) / 4"
//! rough = true

fn effect(p: vec2f) -> vec4f {
    var halos = vec4f();
    for (var index = 0; index < params.layers_count; index++) {
        halos = over(halos, premultiply(params.layers[index].color) * presence(halo(p, index)));
    }
    return over(source(p), halos * fx.intensity);
}
