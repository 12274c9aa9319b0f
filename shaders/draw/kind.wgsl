// A quad's kind, as a constant where the pipeline knows it, so that the other kinds compile out.

#import draw/quad
#import pipeline/shading
#import shared/quad

// The pipeline's `KIND` is `EMPTY` if each quad says its own. With `HAS_TRAILS`, ribbons come
// between quads of that kind.
fn kind_of(quad: Quad) -> u32 {
    let own = own_kind(quad);
    let known = select(KIND, RIBBON, HAS_TRAILS && own == RIBBON);
    return select(known, own, KIND == EMPTY);
}
