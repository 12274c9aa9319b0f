// A level plane to bounce on.

#import particles/mover
#import pipeline/module_values

// The share of the stretch after which it lands, by the parabola through both ends of its way.
fn landing_share(mover: Mover, level: f32) -> f32 {
    let height = max(mover.motion.offset.y - level, 0.0);
    let rise = (mover.motion.velocity.y + mover.flow.y) * mover.seconds;
    let bend = mover.end_offset.y - mover.motion.offset.y - rise;
    let root = sqrt(max(rise * rise - 4.0 * bend * height, 0.0));
    // Two forms of one root, each precise on its side.
    let if_falling = 2.0 * height / max(root - rise, 1e-12);
    let if_rising = (root + rise) / max(-2.0 * bend, 1e-12);
    return saturate(select(if_falling, if_rising, rise > 0.0));
}

fn floor_meet(mover: Mover, so_far: Contact) -> Contact {
    let own = floor_values(mover);
    let level = own.origin + own.height * own.scale - mover.born.position.y;
    let share = select(NEVER, landing_share(mover, level), mover.end_offset.y < level);
    if share >= so_far.share {
        return so_far;
    }
    let seconds = share * mover.seconds;
    let landed = integrate(mover.motion, mover.pull, seconds).offset + mover.flow * seconds;

    var contact: Contact;
    contact.share = share;
    contact.offset = vec3f(landed.x, level, landed.z);
    contact.normal = vec3f(0.0, 1.0, 0.0);
    contact.slid_offset = vec3f(mover.end_offset.x, level, mover.end_offset.z);
    contact.carried_offset = contact.offset;
    contact.bounce = own.bounce;
    contact.friction = own.friction;
    contact.lifetime_loss = own.lifetime_loss;
    return contact;
}
