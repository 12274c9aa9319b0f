//! Carrying sound and subtitles from one video to another.

use std::process::Command;

use super::{decode::Video, probe::MediaStream, tool::file_argument};
use crate::export::output::{Container, Format};

/// The speaker layouts that each encoder has a standard for. Others, such as 5.1 with side
/// speakers, go to the nearest.
const OPUS_LAYOUTS: &str = "mono|stereo|3.0|quad|5.0|5.1|6.1|7.1";
const AAC_LAYOUTS: &str = "mono|stereo|3.0|4.0|5.0|5.1|7.1";
/// Subtitles that are pictures, and so cannot be converted to another format's text.
const PICTURE_SUBTITLES: [&str; 5] = [
    "dvd_subtitle",
    "dvb_subtitle",
    "dvb_teletext",
    "hdmv_pgs_subtitle",
    "xsub",
];

enum Carriage {
    Copy,
    Sound {
        encoder: &'static str,
        layouts: &'static str,
    },
    Text {
        encoder: &'static str,
    },
}

/// Adds `source` as the second input, and its tracks after the first input's video.
pub fn add_tracks(command: &mut Command, source: &Video, container: Container) {
    command.arg("-i").arg(file_argument(&source.path));
    let is_same_container =
        Format::of(&source.path).is_ok_and(|format| format == Format::Video(container));
    command.args(["-map", "0:v"]);
    let mut track = 0;
    for stream in &source.streams {
        let carriage = match stream.codec_type.as_str() {
            "audio" | "subtitle"
                if is_same_container
                    && !stream.codec_name.is_empty()
                    && stream.codec_name != "eia_608" =>
            {
                Some(Carriage::Copy)
            }
            "audio" => sound(stream, container),
            "subtitle" => subtitles(stream, container),
            _ => continue,
        };
        let Some(carriage) = carriage else {
            let MediaStream {
                codec_type,
                codec_name,
                index,
                ..
            } = stream;
            let advice = if PICTURE_SUBTITLES.contains(&codec_name.as_str())
                && container != Container::Mkv
            {
                "; .mkv can"
            } else {
                ""
            };
            eprintln!(
                "warning: the output cannot hold {codec_type} stream {index} ({codec_name}) of {}{advice}",
                source.path.display()
            );
            continue;
        };
        track += 1;
        command.args([
            "-map",
            &format!("1:{}", stream.index),
            &format!("-c:{track}"),
        ]);
        match carriage {
            Carriage::Copy => command.arg("copy"),
            Carriage::Text { encoder } => command.arg(encoder),
            Carriage::Sound { encoder, layouts } => command.args([
                encoder,
                &format!("-filter:{track}"),
                &format!("aformat=channel_layouts={layouts}"),
            ]),
        };
    }
    if container == Container::Mkv {
        // The fonts that styled subtitles need.
        command.args(["-map", "1:t?", "-c:t", "copy"]);
    }
}

fn sound(stream: &MediaStream, container: Container) -> Option<Carriage> {
    Some(match (container, stream.codec_name.as_str()) {
        // ffmpeg does not know the codec, as with the spatial track that a phone adds beside its
        // stereo one.
        (_, "") => return None,
        (Container::Webm | Container::Mkv, "opus" | "vorbis") => Carriage::Copy,
        (Container::Webm, _) => Carriage::Sound {
            encoder: "libopus",
            layouts: OPUS_LAYOUTS,
        },
        (_, "aac" | "ac3" | "eac3" | "alac") => Carriage::Copy,
        (
            Container::Mov | Container::Mkv,
            "pcm_s16le" | "pcm_s16be" | "pcm_s24le" | "pcm_s24be",
        ) => Carriage::Copy,
        (Container::Mkv, "flac" | "dts" | "truehd" | "mp3") => Carriage::Copy,
        _ => Carriage::Sound {
            encoder: "aac",
            layouts: AAC_LAYOUTS,
        },
    })
}

fn subtitles(stream: &MediaStream, container: Container) -> Option<Carriage> {
    match (container, stream.codec_name.as_str()) {
        (_, "") => None,
        (
            Container::Mkv,
            "subrip" | "ass" | "dvd_subtitle" | "dvb_subtitle" | "hdmv_pgs_subtitle",
        ) => Some(Carriage::Copy),
        (_, codec) if PICTURE_SUBTITLES.contains(&codec) => None,
        (Container::Mkv, _) => Some(Carriage::Text { encoder: "subrip" }),
        (Container::Webm, _) => Some(Carriage::Text { encoder: "webvtt" }),
        (Container::Mp4 | Container::Mov, _) => Some(Carriage::Text {
            encoder: "mov_text",
        }),
    }
}
