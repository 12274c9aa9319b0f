// The first edge of a silhouette that a particle's way crosses. `src/assets/figure/edges.rs`
// describes the tree.

#import draw/table
#import particles/mover
#import shared/List

struct EdgeCrossing {
    // Of the way; `NEVER` if there is none.
    share: f32,
    // The edge's outward normal, and how far it lies from the origin along that.
    plane: vec3f,
}

// A way through a silhouette's own space.
struct WayPastEdges {
    start: vec2f,
    end: vec2f,
    // 1 if it must stay outside, and −1 if inside.
    side: f32,
    // A start that is this far past an edge has not got through, and edges overlap by as much.
    margin: f32,
}

fn may_touch(way: WayPastEdges, bounds: vec4f) -> bool {
    let low = bounds.xy - way.margin;
    let high = bounds.zw + way.margin;
    let overlaps = all(min(way.start, way.end) <= high) && all(max(way.start, way.end) >= low);
    let across = (way.end - way.start).yx * vec2f(1.0, -1.0);
    let is_in_line = abs(dot(across, low + high - 2.0 * way.start)) <= dot(abs(across), high - low);
    return overlaps && is_in_line;
}

fn crossing_of_edge(way: WayPastEdges, edge: vec4f) -> EdgeCrossing {
    let span = distance(edge.xy, edge.zw);
    let along = (edge.zw - edge.xy) / max(span, 1e-20);
    let normal = vec2f(along.y, -along.x);
    let before = dot(way.start - edge.xy, normal) * way.side;
    let after = dot(way.end - edge.xy, normal) * way.side;
    let share = saturate(before / max(before - after, 1e-20));
    let place = dot(mix(way.start, way.end, share) - edge.xy, along);
    let goes_in = before > -way.margin && after < min(before, 0.0);
    let is_on_edge = place > -way.margin && place < span + way.margin;
    let plane = vec3f(normal, dot(edge.xy, normal));
    return EdgeCrossing(select(NEVER, share, goes_in && is_on_edge), plane);
}

fn first_edge_crossing(tree: List, way: WayPastEdges) -> EdgeCrossing {
    var first = EdgeCrossing(NEVER, vec3f());
    var node = 1u;
    loop {
        let contents = vec4_at(tree.first + node);
        if node >= tree.count / 2u {
            let own = crossing_of_edge(way, contents);
            if own.share < first.share {
                first = own;
            }
        } else if may_touch(way, contents) {
            node *= 2u;
            continue;
        }
        // On to the next sibling of the nearest ancestor that has one.
        node = (node + 1u) >> firstTrailingBit(node + 1u);
        if node == 1u {
            break;
        }
    }
    return first;
}
