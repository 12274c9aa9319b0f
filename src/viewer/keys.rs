//! Which shortcut a key stands for, on any keyboard layout.

use winit::keyboard::{Key, KeyCode, PhysicalKey};

/// The keys that have shortcuts, as they lie on a US keyboard.
const US_LAYOUT: [(KeyCode, &str); 20] = [
    (KeyCode::KeyA, "a"),
    (KeyCode::KeyC, "c"),
    (KeyCode::KeyD, "d"),
    (KeyCode::KeyE, "e"),
    (KeyCode::KeyF, "f"),
    (KeyCode::KeyI, "i"),
    (KeyCode::KeyL, "l"),
    (KeyCode::KeyQ, "q"),
    (KeyCode::KeyR, "r"),
    (KeyCode::KeyS, "s"),
    (KeyCode::KeyV, "v"),
    (KeyCode::KeyX, "x"),
    (KeyCode::KeyY, "y"),
    (KeyCode::KeyZ, "z"),
    (KeyCode::Digit0, "0"),
    (KeyCode::Digit1, "1"),
    (KeyCode::Digit2, "2"),
    (KeyCode::Digit3, "3"),
    (KeyCode::Comma, ","),
    (KeyCode::Period, "."),
];

/// The character in lower case, or empty for a key such as Space.
///
/// A Latin layout's own letters count, wherever they lie. Keyboards for other scripts carry the US
/// letters as well, so there a key's place does.
pub fn shortcut_letter(logical: &Key, physical: PhysicalKey) -> String {
    let Key::Character(text) = logical else {
        return String::new();
    };
    // The Hebrew and Greek layouts have punctuation on the key of Q.
    let is_punctuation_on_q = physical == KeyCode::KeyQ && matches!(text.as_str(), "/" | ";");
    if text.is_ascii() && !is_punctuation_on_q {
        return text.to_lowercase();
    }
    let by_place = US_LAYOUT.iter().find(|(code, _)| physical == *code);
    by_place.map_or(String::new(), |(_, letter)| letter.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn latin_layouts_go_by_letter_and_others_by_place() {
        for (layout, typed, code, wanted) in [
            ("US", "S", KeyCode::KeyS, "s"),
            ("German", "z", KeyCode::KeyY, "z"),
            ("French", "a", KeyCode::KeyQ, "a"),
            ("French", "à", KeyCode::Digit0, "0"),
            ("Russian", "ы", KeyCode::KeyS, "s"),
            ("Russian", "п", KeyCode::KeyG, ""),
            ("Greek", ";", KeyCode::KeyQ, "q"),
        ] {
            assert_eq!(
                shortcut_letter(&Key::Character(typed.into()), code.into()),
                wanted,
                "{layout}"
            );
        }
    }
}
