// A swirling flow that carries particles along.

#import particles/curl
#import particles/job
#import particles/mover
#import pipeline/module_values
#import pipeline/particle_features

fn noise_flow(mover: Mover, so_far: vec3f) -> vec3f {
    let own = noise_values(mover);
    let noise = CurlNoise(jobs[mover.job].seed, own.octaves, SOLID && own.is_solid != 0u);
    let place = (own.origin + position_of(mover)) * own.frequency;
    var flow = so_far;
    // A seamless scene cross-fades two moments. The loop keeps `curl` from being inlined twice.
    let moments = 1 + i32(own.weight_before > 0.0);
    for (var moment = 0; moment < moments; moment++) {
        let is_before = moment == 1;
        let weight = select(1.0 - own.weight_before, own.weight_before, is_before);
        let scroll = select(own.scroll_now, own.scroll_before, is_before);
        flow += curl(noise, place, scroll) * (own.strength * weight);
    }
    return flow;
}
