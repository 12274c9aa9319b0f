//! The real window under Xvfb, with real key and pointer events.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use super::{FXRUN, Folder, Picture, Running, eventually, finished};

/// With no window manager, the window lies at the screen's top left.
pub struct Desk {
    pub fxrun: Running,
    pub folder: Folder,
    pub display: String,
    _server: Running,
}

impl Desk {
    pub fn open(ron: &str, arguments: &str, scale: &str) -> Self {
        Self::open_in(Folder::with_scene(ron), arguments, scale)
    }

    pub fn open_in(folder: Folder, arguments: &str, scale: &str) -> Self {
        let mut server = folder.command(
            "Xvfb",
            "-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset",
        );
        let mut server = Running(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("the window tests need Xvfb"),
        );
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap())
                .lines()
                .next()
                .unwrap()
                .unwrap()
        );
        let mut command = folder.command(FXRUN, &format!("scene.ron {arguments}"));
        command
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", scale);
        let desk = Self {
            fxrun: folder.start(command),
            folder,
            display,
            _server: server,
        };
        desk.act("search --sync --onlyvisible --name fxrun windowfocus");
        desk
    }

    pub fn act(&self, actions: &str) {
        let ran = finished(
            self.folder
                .command("xdotool", actions)
                .env("DISPLAY", &self.display),
        );
        assert_eq!(ran.status, 0, "{}", ran.err);
    }

    pub fn screen(&self) -> Picture {
        self.folder.tool(
            "ffmpeg",
            &format!("-v error -y -f x11grab -draw_mouse 0 -i {} -frames:v 1 -compression_level 0 screen.png", self.display),
        );
        self.folder.picture("screen.png")
    }

    #[track_caller]
    pub fn shows(&self, x: u32, y: u32, color: [f32; 4]) {
        eventually(&format!("{color:?} at ({x}, {y})"), || {
            self.screen().pixel(x, y) == color
        });
    }

    #[track_caller]
    pub fn reports(&self, key: &str, wanted: impl Into<serde_json::Value>) {
        let wanted = wanted.into();
        eventually(&format!("{key} to be {wanted}"), || {
            self.folder.json("ctl scene.ron inspect --json")[key] == wanted
        });
    }

    /// Each action is followed by a command that is answered only after a frame, so that none is
    /// merged with the next.
    pub fn act_in_turn(&self, actions: &[&str]) {
        for action in actions {
            self.act(&format!("{action} sleep 0.05"));
            (0..2).for_each(|_| drop(self.folder.run("ctl scene.ron controls")));
        }
    }

    /// In one action, since a press that lasts through slow frames is no click.
    pub fn click(&self, x: u32, y: u32) {
        self.act_in_turn(&[&format!("mousemove {x} {y}"), "click 1"]);
    }

    pub fn drag(&self, from: (u32, u32), to: (u32, u32)) {
        let middle = ((from.0 + to.0) / 2, (from.1 + to.1) / 2);
        let moves = [from, middle, to].map(|(x, y)| format!("mousemove {x} {y}"));
        self.act_in_turn(&[&moves[0], "mousedown 1", &moves[1], &moves[2], "mouseup 1"]);
    }
}

/// Controls by the names that `ctl controls` gives them. `name#1` is the second of that name.
impl Desk {
    /// Each name, with its left, top, right and bottom.
    pub fn controls(&self) -> Vec<(String, [i32; 4])> {
        let all = self.folder.json("ctl scene.ron controls");
        let named = |control: &serde_json::Value| {
            let rect = serde_json::from_value(control["rect"].clone()).unwrap();
            (control["name"].as_str().unwrap().into(), rect)
        };
        let mut all = all.as_array().unwrap().clone();
        // A field's label may have the name of its control.
        all.sort_by_key(|control| control["role"] == "Label");
        all.iter().map(named).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.controls().iter().any(|(own, _)| own == name)
    }

    /// Once it is there and has stopped moving.
    #[track_caller]
    pub fn rect_of(&self, control: &str) -> [i32; 4] {
        let (name, index) = control.split_once('#').unwrap_or((control, "0"));
        let mut last = None;
        eventually(control, || {
            let mut named = self.controls().into_iter().filter(|(own, _)| own == name);
            let rect = named.nth(index.parse().unwrap()).map(|(_, rect)| rect);
            std::mem::replace(&mut last, rect) == rect && rect.is_some()
        });
        last.unwrap()
    }

    /// Scrolls the fields to it, if it is out of view.
    #[track_caller]
    pub fn middle_of(&self, control: &str) -> (u32, u32) {
        let middle = |[x0, y0, x1, y1]: [i32; 4]| (x0.midpoint(x1) as u32, y0.midpoint(y1) as u32);
        if !control.contains('.') {
            return middle(self.rect_of(control));
        }
        let [left, _, _, top_of_fields] = self.rect_of("Fields");
        let [_, bottom_of_fields, ..] = self.rect_of("Freeze");
        loop {
            let rect @ [x0, y0, _, y1] = self.rect_of(control);
            let wheel = if x0 >= left && y1 > bottom_of_fields - 8 {
                5
            } else if x0 >= left && y0 < top_of_fields + 60 {
                4
            } else {
                return middle(rect);
            };
            self.act_in_turn(&[
                &format!("mousemove {left} 300"),
                &format!("click --repeat 3 --delay 1 {wheel}"),
            ]);
        }
    }

    #[track_caller]
    pub fn press(&self, controls: &[&str]) {
        for control in controls {
            let (x, y) = self.middle_of(control);
            self.click(x, y);
        }
    }

    #[track_caller]
    pub fn choose_from_menu_of(&self, control: &str, entry: &str) {
        let (x, y) = self.middle_of(control);
        self.act_in_turn(&[&format!("mousemove {x} {y}"), "click 3"]);
        self.press(&[entry]);
    }

    #[track_caller]
    pub fn pull(&self, control: &str, right: i32, down: i32) {
        let (x, y) = self.middle_of(control);
        self.drag(
            (x, y),
            (x.strict_add_signed(right), y.strict_add_signed(down)),
        );
    }

    /// Into the field that has the focus, whose text is selected.
    pub fn type_in(&self, text: &str) {
        self.act(&format!("type -- {text}"));
        self.act_in_turn(&["key Return"]);
    }

    #[track_caller]
    pub fn enter(&self, control: &str, number: f64) {
        self.press(&[control]);
        self.type_in(&number.to_string());
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> String {
        self.folder
            .run(&format!("ctl scene.ron get {path}"))
            .out
            .trim()
            .into()
    }

    #[track_caller]
    pub fn numbers(&self, path: &str) -> Vec<f32> {
        let ron = self.get(path);
        let numbers = ron.trim_matches(['(', ')']).split(", ");
        numbers.map(|number| number.parse().unwrap()).collect()
    }
}
