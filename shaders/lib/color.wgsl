// Colour spaces, and working on premultiplied colour that may hold added light.

// More than this would be infinite in a picture of half floats.
const FXRUN_LARGEST_HALF = 65504.0;

// By its bits, since a compiler may assume that no float is infinite or NaN.
fn fxrun_is_finite(c: vec4f) -> bool {
    let exponent = vec4u(0x7f800000u);
    return all((bitcast<vec4u>(c) & exponent) != exponent);
}

// An entry of a `stops` parameter.
struct Stop {
    number: f32,
    color: vec4f,
}

fn srgb_encode(light: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(light, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, 12.92 * light, light <= vec3f(0.0031308));
}

fn srgb_decode(encoded: vec3f) -> vec3f {
    let curved = pow(max(encoded + 0.055, vec3f(1e-9)) / 1.055, vec3f(2.4));
    return select(curved, encoded / 12.92, encoded <= vec3f(0.04045));
}

// Coverage keeps its own colour, and light beyond it is encoded as it would be over black.
fn to_encoded(c: vec4f) -> vec4f {
    let covered = c.rgb <= vec3f(c.a);
    let encoded = srgb_encode(select(c.rgb, c.rgb / max(c.a, 1e-9), covered));
    return vec4f(select(encoded + c.a - srgb_encode(vec3f(c.a)), encoded * c.a, covered), c.a);
}

// The inverse of `to_encoded`.
fn to_linear(c: vec4f) -> vec4f {
    let covered = c.rgb <= vec3f(c.a);
    let over_black = c.rgb - c.a + srgb_encode(vec3f(c.a));
    let light = srgb_decode(select(over_black, c.rgb / max(c.a, 1e-9), covered));
    return vec4f(select(light, light * c.a, covered), c.a);
}

fn luma(rgb: vec3f) -> f32 {
    return dot(rgb, vec3f(0.299, 0.587, 0.114));
}

fn luminance(light: vec3f) -> f32 {
    return dot(light, vec3f(0.2126, 0.7152, 0.0722));
}

fn brightest(rgb: vec3f) -> f32 {
    return max(rgb.r, max(rgb.g, rgb.b));
}

fn dimmest(rgb: vec3f) -> f32 {
    return min(rgb.r, min(rgb.g, rgb.b));
}

// Alpha, raised to hold any added light.
fn presence(c: vec4f) -> f32 {
    return min(1.0, max(c.a, brightest(c.rgb)));
}

// The colour apart from its alpha. Added light has one too, so grading never erases it.
fn straight(c: vec4f) -> vec3f {
    return c.rgb / max(presence(c), 1e-9);
}

// `c` with another straight colour.
fn recolor(c: vec4f, rgb: vec3f) -> vec4f {
    return vec4f(rgb * presence(c), c.a);
}

fn premultiply(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

fn over(front: vec4f, back: vec4f) -> vec4f {
    return front + back * (1.0 - front.a);
}

// Turns the hue, keeping the brightest and the dimmest channel, as HSL does.
fn turn_hue(rgb: vec3f, degrees: f32) -> vec3f {
    let top = brightest(rgb);
    let chroma = top - dimmest(rgb);
    let sides = (rgb.gbr - rgb.brg) / max(chroma, 1e-9) + vec3f(0.0, 2.0, 4.0);
    let unless_red = select(sides.z, sides.y, top == rgb.g);
    let hue = select(unless_red, sides.x, top == rgb.r) + degrees / 60.0;
    let k = fract((hue + vec3f(5.0, 3.0, 1.0)) / 6.0) * 6.0;
    return top - chroma * saturate(min(k, 4.0 - k));
}
