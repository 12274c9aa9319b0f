//! The readers under mutated inputs.

use std::{fs, path::Path};

use super::{command::load, pictures::Pictures, read::read_effect};
use crate::{
    assets::File,
    testing::mutation::{fuzz, mutated},
};

#[test]
fn fuzzing_gives_a_scene_or_an_error() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/importing/inputs");
    let entries = fs::read_dir(&folder).unwrap();
    let mut seeds: Vec<_> = entries
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect();
    seeds.sort();
    fuzz(1, mutated(seeds), |text| {
        let file = File::new(Path::new("effect"), text.into_bytes());
        let mut pictures = Pictures::new(&folder, &[], &folder);
        let Ok(effect) = read_effect(&file, false, &mut pictures) else {
            return;
        };
        // A value may be out of a scene's range, but the text must be RON.
        let text = effect.scene("", &[]);
        assert!(
            ron::from_str::<serde::de::IgnoredAny>(&text).is_ok(),
            "{text}"
        );
        drop(load(&effect, &folder.join("effect.ron"), &pictures));
    });
}
