//! Sub-emitters that emit from living parents, follow them, and take their looks.

use super::*;

fn children(parent: &str, link: &str, child: &str, time: f64) -> Vec<ParticleState> {
    let parent = burst(
        1,
        &format!("angle: 0, speed: 40, {parent} sub_emitters: [(emitter: \"c\", {link})]"),
    );
    let ron = scene(&format!(
        "{parent}, Emitter(name: \"c\", shape: Point, angle: 90, {child})"
    ));
    living(&mut host(), &mut at(load(&ron), time)).remove(1)
}

#[test]
fn a_living_parent_emits_at_the_childs_rate_from_where_it_is() {
    for stepping in CLOSED_AND_STEPPED {
        let parent = format!("{stepping} lifetime: 1.2, gravity: (0, -10),");
        for (rate, time, count) in [
            (4.0, 1.0, 4),
            (4.0, 3.0, 5),
            (200.0, 1.0, 200),
            (200.0, 3.0, 240),
        ] {
            let all = children(
                &parent,
                "trigger: Alive",
                &format!("rate: {rate}, speed: 0"),
                time,
            );
            assert_eq!(all.len(), count, "{stepping}");
            for (number, child) in all.iter().enumerate() {
                let born = (number as f32 + 0.5) / rate;
                near(child.age, time as f32 - born, 1e-4);
                near_all(xy(child), [40.0 * born, -5.0 * born * born], 0.002);
            }
        }
    }
}

#[test]
fn a_parent_that_is_killed_emits_no_more() {
    let parent = "gravity: (0, -80), floor: (y: -40, lifetime_loss: 1),";
    assert_eq!(
        children(parent, "trigger: Alive", "rate: 100, speed: 0", 2.0).len(),
        100
    );
}

#[test]
fn a_follower_moves_with_its_parent_until_that_dies() {
    for stepping in CLOSED_AND_STEPPED {
        for (time, x) in [(1.005, 40.2), (3.0, 80.0)] {
            let parent = format!("{stepping} lifetime: 2,");
            let all = children(
                &parent,
                "trigger: Birth, follow: true",
                "burst_count: 1, speed: 10",
                time,
            );
            near_all(xy(&all[0]), [x, 10.0 * time as f32], 0.002);
        }
    }
}

#[test]
fn a_child_takes_the_colour_and_the_size_that_its_parent_had() {
    for stepping in CLOSED_AND_STEPPED {
        let parent = format!(
            "{stepping} start_color: (1, 0, 1), end_color: (0, 1, 1, 0), start_size: 40, end_size: 0,"
        );
        let link = "trigger: Alive, inherit_color: true, inherit_size: true";
        let child = "rate: 0.5, start_size: 50, start_color: (1, 1, 0.5), end_color: (1, 1, 0.5)";
        let all = children(&parent, link, child, 3.5);
        near_all(all[0].color, [0.75, 0.25, 0.5, 1.0], 1e-3);
        near_all(all[1].color, [0.25, 0.75, 0.5, 1.0], 1e-3);
        near_all([all[0].size[0], all[1].size[0]], [15.0, 5.0], 0.01);
    }
}

#[test]
fn a_link_that_cannot_work_is_refused_with_the_cause() {
    for (link, child, why) in [
        ("trigger: Alive", "rate: Sine(center: 9)", "plain number"),
        ("trigger: Alive", "max_particles: 9", "max_particles"),
        ("trigger: Alive", "rate: 9000", "limit of 4096"),
    ] {
        let nodes = format!(
            "Emitter(sub_emitters: [(emitter: \"c\", {link})]), Emitter(name: \"c\", {child})"
        );
        let Err(error) = with_files(&scene(&nodes), &[]) else {
            panic!("{nodes} loads");
        };
        mentions(&error.to_string(), &[why, "scene.ron:1"]);
    }
}
