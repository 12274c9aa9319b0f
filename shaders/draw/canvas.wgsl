// What every shader that draws is told about its target, and the picture that its quads show.

#import shared/CanvasValues

var<uniform> canvas: CanvasValues;
var picture_sampler: sampler;
var trilinear_sampler: sampler;
var picture_0: texture_2d<f32>;
