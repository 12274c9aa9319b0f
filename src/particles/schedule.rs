//! Which particles an emitter has borne lately, and when.

use super::{
    births::{self, Births, Window},
    bursts::bursts,
    flow::{FlowMark, flow},
    run::EmitterRun,
};

/// The part of the last `seconds` that can have births.
#[inline]
pub fn recent_window(source: &EmitterRun, seconds: f64) -> Window {
    let EmitterRun { grid, run, .. } = source;
    let now = grid.now as f64 + grid.fraction;
    let mut window = Window {
        after: (now - seconds / grid.step_seconds).max(grid.steps_at(run.cut)),
        until: now.min(grid.steps_at(run.stop)),
    };
    if !source.prewarms() {
        // A burst at step 0 must still lie after it.
        window.after = window.after.max(-1.0);
    }
    window
}

/// Oldest first.
pub fn births_within(
    source: &EmitterRun,
    window: Window,
    mark: &mut Option<FlowMark>,
) -> Vec<Births> {
    if window.after >= window.until {
        return Vec::new();
    }
    births::merge(flow(source, window, mark), bursts(source, window))
}

/// The births of the last `seconds`, for an emitter that has no log.
pub fn recent_births(source: &EmitterRun, seconds: f64) -> Vec<Births> {
    births_within(source, recent_window(source, seconds), &mut None)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        Player,
        particles::{grid::Grid, log::BirthLog},
        world::World,
    };

    /// One birth: its seed and number, which decide all its randomness, and its time in seconds.
    #[derive(Clone, Copy, Debug)]
    struct Born {
        identity: (u32, u32),
        time: f64,
    }

    fn source_of<'a>(world: &'a World) -> EmitterRun<'a> {
        let instance = &world.instances[0];
        let run = instance.run.as_ref().unwrap();
        EmitterRun {
            world,
            index: 0,
            emitter: instance.node.emitter().unwrap(),
            run,
            grid: Grid::new(world, instance, run),
            is_moving: instance.moves,
        }
    }

    fn each_birth(source: &EmitterRun, run: &Births, numbers: std::ops::Range<u32>) -> Vec<Born> {
        let born = |number: u32| {
            let fraction = run.offset + f64::from(number - run.anchor) * run.spacing;
            Born {
                identity: (run.seed, number),
                time: source.grid.moment(run.step, fraction).real,
            }
        };
        numbers.map(born).collect()
    }

    fn born(settings: &str, fields: &str, time: f64, seconds: f64) -> Vec<Born> {
        let text = format!("Scene({settings} nodes: [Emitter({fields})])");
        let mut player = Player::from_text(&text).unwrap();
        player.seek(time);
        let world = player.world(glam::Vec2::ONE);
        let source = source_of(&world);
        let runs = recent_births(&source, seconds);
        runs.iter()
            .flat_map(|run| each_birth(&source, run, run.numbers.clone()))
            .collect()
    }

    #[track_caller]
    fn assert_times(found: &[Born], wanted: &[f64]) {
        let times: Vec<f64> = found.iter().map(|born| born.time).collect();
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-6;
        let is_same = times.len() == wanted.len() && times.iter().zip(wanted).all(is_near);
        assert!(is_same, "{times:?} are not {wanted:?}");
    }

    #[test]
    fn a_steady_rate_is_evenly_spaced_across_epochs_even_after_a_week() {
        for start in [0.0, 604_800.0] {
            let found = born("", "rate: 2.5", start + 2.0, 2.0);
            assert_times(&found, &[0.2, 0.6, 1.0, 1.4, 1.8].map(|time| start + time));
        }
    }

    #[test]
    fn bursts_begin_anew_in_each_cycle_and_take_their_place_in_the_flow() {
        let fields = "rate: 1, burst_count: 2, burst_interval: 0.8, duration: 1";
        let wanted = [0.0, 0.0, 0.5, 0.8, 0.8, 1.0, 1.0, 1.5];
        assert_times(&born("", fields, 1.6, 5.0), &wanted);
    }

    #[test]
    fn an_emitter_that_does_not_loop_stops_and_one_that_prewarms_has_a_past() {
        let once = born("", "rate: 2, duration: 1, looping: false", 9.0, 9.0);
        assert_times(&once, &[0.25, 0.75]);
        assert_times(
            &born("", "rate: 2, prewarm: true", 0.0, 1.0),
            &[-0.75, -0.25],
        );
    }

    #[test]
    fn changing_rates_and_distances_give_their_integrals() {
        let rising = born("", "rate: Keys([(0, 0), (4, 400)])", 4.0, 4.0);
        assert!(rising.len().abs_diff(800) <= 2, "{}", rising.len());
        let moving = "rate_over_distance: 2, position: Keys([(0, (0, 0)), (3, (90, 120))])";
        let count = born("", moving, 3.0, 3.0).len();
        assert!(count.abs_diff(300) <= 2, "{count}");
    }

    #[test]
    fn each_turn_of_a_loop_bears_the_same_particles() {
        let identities = |time: f64| -> Vec<_> {
            let fields = "rate: 7.3, burst_count: 3, burst_interval: 0.7";
            let found = born("seamless: true, duration: 2.5,", fields, time, 2.0);
            found.into_iter().map(|born| born.identity).collect()
        };
        assert!(identities(0.4).len() > 20);
        assert_eq!(identities(0.4), identities(0.4 + 3.0 * 2.5));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(60))]

        #[test]
        fn a_log_holds_what_a_fresh_listing_gives_at_any_frame_rate(
            settings in prop::sample::select(vec!["", "seamless: true, duration: 2,"]),
            rate in prop::sample::select(vec!["0", "7", "330.3", "Sine(center: 40, amplitude: 30)"]),
            extra in prop::sample::select(vec![
                "",
                "burst_count: 4, burst_interval: 0.25,",
                "looping: false, duration: 1.3,",
                "position: Sine(amplitude: (900, 0), period: 0.2), burst_count: 2,",
                "position: Sine(amplitude: (90, 0)), rate_over_distance: 0.3,",
            ]),
            advances in prop::collection::vec(prop::sample::select(vec![0.0, 0.004, 1.0 / 60.0, 0.07, 0.9]), 40),
        ) {
            let fields = format!("{extra} rate: {rate}");
            let mut player = Player::from_text(&format!("Scene({settings} nodes: [Emitter({fields})])")).unwrap();
            let mut log = BirthLog::default();
            for seconds in advances {
                player.advance(seconds);
                let world = player.world(glam::Vec2::ONE);
                if world.instances.is_empty() {
                    break;
                }
                let source = source_of(&world);
                log.update(&source, 0.8);
                let runs = log.living_runs().zip(log.living_numbers());
                let logged: Vec<_> = runs.flat_map(|(run, (_, numbers))| each_birth(&source, &run.births, numbers)).collect();
                let fresh = born(settings, &fields, player.time(), 0.8);
                prop_assert_eq!(log.count(), fresh.len() as u64);
                for (kept, listed) in logged.iter().zip(&fresh) {
                    prop_assert!(kept.identity == listed.identity && (kept.time - listed.time).abs() < 1e-9, "{kept:?} is not {listed:?}");
                }
            }
        }

        #[test]
        fn a_birth_is_the_same_from_whenever_it_is_looked_back_on(
            rate in prop::sample::select(vec!["33.3", "Sine(center: 40, amplitude: 30)"]),
            extra in prop::sample::select(vec!["", "burst_count: 4,", "position: Sine(amplitude: (9, 0)),"]),
            time in 2.0..9.0_f64,
            later in 0.0..2.0_f64,
        ) {
            let fields = format!("{extra} rate: {rate}");
            let first = born("", &fields, time, 1.0);
            let second = born("", &fields, time + later, later + 1.5);
            prop_assert!(first.len() > 5);
            prop_assert!(second.is_sorted_by(|a, b| a.time <= b.time + 1e-5));
            for born in first {
                let again = second.iter().find(|other| other.identity == born.identity);
                prop_assert!(again.is_some_and(|again| (again.time - born.time).abs() < 1e-9), "{born:?} became {again:?}");
            }
        }
    }
}
