//! An input of `apply`, as frames with times.

use image::DynamicImage;

use super::{
    jobs::{FileJob, InputKind},
    picture::read_picture,
};
use crate::export::{animation::Animation, output::Format, timing::Timing, video::Video};

/// The rate of a video that is made from one still picture.
const STILL_FPS: f64 = 25.0;

pub enum Footage {
    Still(DynamicImage, Timing),
    Animation(Animation),
    Video(Box<Video>),
}

pub type Pictures<'a> = Box<dyn Iterator<Item = anyhow::Result<DynamicImage>> + 'a>;

impl Footage {
    pub fn open(job: &FileJob) -> anyhow::Result<Self> {
        let has_picture_name = image::ImageFormat::from_path(job.input).is_ok();
        // For a video, whatever else ffmpeg reads will do, such as the frames of `f_%04d.png` if no
        // file has that name.
        let is_left_to_ffmpeg = matches!(job.output.format, Format::Video(_))
            && !(has_picture_name && job.input.is_file());
        Ok(match job.kind {
            InputKind::Animation => Self::Animation(Animation::open(job.input)?),
            InputKind::Picture if !is_left_to_ffmpeg => {
                Self::Still(read_picture(job.input)?, Timing::steady(STILL_FPS, 1))
            }
            InputKind::Picture | InputKind::Video => Self::Video(Box::new(Video::open(job.input)?)),
        })
    }

    pub fn timing(&self) -> &Timing {
        match self {
            Self::Still(_, timing) => timing,
            Self::Animation(animation) => &animation.timing,
            Self::Video(video) => &video.timing,
        }
    }

    pub fn video(&self) -> Option<&Video> {
        if let Self::Video(video) = self {
            Some(video)
        } else {
            None
        }
    }

    /// Only a video can say that its pixels are oblong, so for other formats they are made square.
    pub fn pictures(&self, format: Format) -> anyhow::Result<Pictures<'_>> {
        Ok(match self {
            Self::Still(picture, _) => Box::new(std::iter::once(Ok(picture.clone()))),
            Self::Animation(animation) => Box::new(animation.frames()?),
            Self::Video(video) => Box::new(video.frames(!matches!(format, Format::Video(_)))?),
        })
    }
}
