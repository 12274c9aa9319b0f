// What `Life` and `Vary` add to a struct's plain values for one particle. `src/value/individual.rs`
// explains the table.

#import draw/table
#import lib/hash
#import pipeline/individual
#import shared/List

struct Individual {
    id: u32,
    life: f32,
}

// A salt of 0 stands for no `Vary`, and an odd one for what its number leaves of 1.
fn vary_weight(salt: u32, id: u32) -> f32 {
    let number = to_unit(hash_with(hash(id), salt & ~1u));
    return select(select(number, 1.0 - number, (salt & 1u) != 0u), 1.0, salt == 0u);
}

// From 0 to `place`, for stops that begin at 0.
fn mean_along_stops(stops: List, place: f32) -> vec4f {
    let last = stop_before(stops, place);
    let value = after_stop(stops, last, place);
    var area = (stop_value(stops, last) + value) * (place - stop_place(stops, last));
    for (var stop = 0u; stop < last; stop++) {
        let width = stop_place(stops, stop + 1u) - stop_place(stops, stop);
        area += (stop_value(stops, stop) + stop_value(stops, stop + 1u)) * width;
    }
    return select(value, area / (2.0 * place), place > 1e-9);
}

// A curve over a particle's life, and how much of it that particle has.
struct Term {
    stops: List,
    weight: f32,
}

// `index` counts the struct's `vec4`s, and `variations` is where theirs begin.
fn terms_of(variations: u32, index: u32) -> List {
    let terms = vec4s[variations + index];
    return List(variations + terms.x, terms.y);
}

fn term_at(variations: u32, place: u32, who: Individual) -> Term {
    let term = vec4s[place];
    let weight = vary_weight(term.x, who.id) * vary_weight(term.y, who.id);
    return Term(List(variations + term.z, term.w), weight);
}

// A driver copies this for each call, which is most of what it has to compile, so call it only for
// what is used. Its loop tests at its end, since the software adapter runs a turn to its end in any
// case.
fn variation(variations: u32, index: u32, who: Individual) -> vec4f {
    var sum = vec4f();
    if IS_INDIVIDUAL {
        let terms = terms_of(variations, index);
        var number = 0u;
        if terms.count > 0u {
            loop {
                let term = term_at(variations, terms.first + number, who);
                sum += term.weight * along_stops(term.stops, who.life);
                number++;
                continuing { break if number >= terms.count; }
            }
        }
    }
    return sum;
}

// Its mean over the particle's life so far, which gives its integral.
fn mean_variation(variations: u32, index: u32, who: Individual) -> vec4f {
    var sum = vec4f();
    let terms = terms_of(variations, index);
    for (var number = 0u; number < terms.count; number++) {
        let term = term_at(variations, terms.first + number, who);
        sum += term.weight * mean_along_stops(term.stops, who.life);
    }
    return sum;
}
