//! Whether a video file is as long as its container says. `ffmpeg` exits with 0 on reading, and on
//! writing, one that is not.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completeness {
    Whole,
    CutOff,
    /// The container does not say, as in a stream that was recorded live.
    Unknown,
}

type ContainerReader = BufReader<File>;

pub fn completeness(path: &Path) -> io::Result<Completeness> {
    let mut file = BufReader::new(File::open(path)?);
    let length = file.get_ref().metadata()?.len();
    let mut walk = || match read::<8>(&mut file)? {
        [0x1a, 0x45, 0xdf, 0xa3, ..] => matroska(&mut file, length),
        [b'O', b'g', b'g', b'S', ..] => ogg(&mut file, length),
        [b'R', b'I', b'F', b'F', size @ ..] => Ok(riff(u32::from_le_bytes(size), length)),
        [_, _, _, _, name @ ..] if [b"ftyp", b"moov", b"mdat", b"wide"].contains(&&name) => {
            boxes(&mut file, length)
        }
        _ => transport_stream(&mut file, length),
    };
    match walk() {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(Completeness::CutOff),
        found => found,
    }
}

fn read<const N: usize>(file: &mut ContainerReader) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

fn ending_at(end: u64, length: u64) -> Completeness {
    if end <= length {
        Completeness::Whole
    } else {
        Completeness::CutOff
    }
}

/// MP4 and QuickTime are a row of boxes, each of which begins with its size and its name. `moov` is
/// the index.
fn boxes(file: &mut ContainerReader, length: u64) -> io::Result<Completeness> {
    const HEADER: u64 = 8;
    const TO_THE_END: u32 = 0;
    const LONG_SIZE_FOLLOWS: u32 = 1;
    let mut start = 0;
    let mut has_index = false;
    while start + HEADER <= length {
        file.seek(SeekFrom::Start(start))?;
        let short_size = u32::from_be_bytes(read(file)?);
        let name: [u8; 4] = read(file)?;
        let size = match short_size {
            TO_THE_END => length - start,
            LONG_SIZE_FOLLOWS => u64::from_be_bytes(read(file)?),
            size => size.into(),
        };
        if size < HEADER || size > length - start {
            // Some cameras append data of their own, which is no box.
            let holds_video = [b"moov", b"moof", b"mdat"].contains(&&name);
            return Ok(if holds_video {
                Completeness::CutOff
            } else {
                Completeness::Unknown
            });
        }
        has_index |= &name == b"moov";
        start += size;
    }
    Ok(if has_index {
        Completeness::Whole
    } else {
        Completeness::CutOff
    })
}

/// Matroska and WebM are a header and then one segment, each of which begins with a name of four
/// bytes and its size.
fn matroska(file: &mut ContainerReader, length: u64) -> io::Result<Completeness> {
    const SEGMENT: [u8; 4] = [0x18, 0x53, 0x80, 0x67];
    file.seek(SeekFrom::Start(4))?;
    let Some(header_size) = matroska_size(file)? else {
        return Ok(Completeness::Unknown);
    };
    file.seek_relative(header_size as i64)?;
    if read(file)? != SEGMENT {
        return Ok(Completeness::Unknown);
    }
    let Some(size) = matroska_size(file)? else {
        return Ok(Completeness::Unknown);
    };
    Ok(ending_at(file.stream_position()? + size, length))
}

/// The leading zeros count the bytes that follow, and a one ends them. If all other bits are set,
/// the size is unknown.
fn matroska_size(file: &mut ContainerReader) -> io::Result<Option<u64>> {
    let [first] = read(file)?;
    let more_bytes = first.leading_zeros().min(7);
    let mut number = u64::from(first);
    for _ in 0..more_bytes {
        number = number << 8 | u64::from(read::<1>(file)?[0]);
    }
    let all_set = (1 << (7 * (more_bytes + 1))) - 1;
    Ok(Some(number & all_set).filter(|&size| size != all_set))
}

/// AVI gives the size of what follows its first eight bytes, unless it was written to a pipe.
fn riff(size: u32, length: u64) -> Completeness {
    if size == u32::MAX {
        Completeness::Unknown
    } else {
        ending_at(8 + u64::from(size), length)
    }
}

/// Ogg is a row of pages. The last byte of a page's header counts its segments, whose sizes follow.
fn ogg(file: &mut ContainerReader, length: u64) -> io::Result<Completeness> {
    let mut start = 0;
    while start < length {
        file.seek(SeekFrom::Start(start))?;
        let [b'O', b'g', b'g', b'S', .., segments] = read::<27>(file)? else {
            return Ok(Completeness::Unknown);
        };
        let mut sizes = vec![0; segments.into()];
        file.read_exact(&mut sizes)?;
        start = file.stream_position()? + sizes.into_iter().map(u64::from).sum::<u64>();
    }
    Ok(ending_at(start, length))
}

/// A transport stream is packets of one size, each with a sync byte. In M2TS, four bytes of time
/// come before that.
fn transport_stream(file: &mut ContainerReader, length: u64) -> io::Result<Completeness> {
    const SYNC_BYTE: u8 = 0x47;
    const PACKET: usize = 188;
    const PACKETS_SEEN: usize = 4;
    let mut start = Vec::new();
    file.rewind()?;
    file.take(1024).read_to_end(&mut start)?;
    for prefix in [0, 4] {
        let stride = prefix + PACKET;
        if (0..PACKETS_SEEN).all(|packet| start.get(packet * stride + prefix) == Some(&SYNC_BYTE)) {
            return Ok(ending_at(length.next_multiple_of(stride as u64), length));
        }
    }
    Ok(Completeness::Unknown)
}
