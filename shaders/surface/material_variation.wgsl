// What `Life` and `Vary` add to a material's parameters.

#import draw/variation

var<private> material_variations: u32;
var<private> material_individual: Individual;

fn fxrun_variation(index: u32) -> vec4f {
    return variation(material_variations, index, material_individual);
}
