// Eases a particle from where it would be to where a node is.

#import particles/mover
#import pipeline/module_values

fn seek_place(mover: Mover, so_far: Placed) -> Placed {
    let own = seek_values(mover);
    let goal = mix(own.goal_at_start, own.goal_at_end, mover.fraction);
    let span = max(own.arrives - own.sets_out, 1e-6);
    let share = saturate((life_at(mover) - own.sets_out) / span);
    let eased = share * share * (3.0 - 2.0 * share) * own.is_there;
    let rate = 6.0 * share * (1.0 - share) / (span * mover.born.lifetime) * own.is_there;
    let velocity = so_far.velocity * (1.0 - eased) + (goal - so_far.position) * rate;
    return Placed(mix(so_far.position, goal, eased), velocity, so_far.custom);
}
