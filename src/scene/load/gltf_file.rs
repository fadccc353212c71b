//! The container of a glTF or a GLB: its checked description, and the bytes that this refers to.

use std::borrow::Cow;

use gltf::json::validation::{Error as Invalid, Validate};
use gltf::json::{Path as Place, Root};
use gltf::{Document, Glb};

use super::Reader;
use crate::diagnostic::Diagnostic;

/// Starts of the names of required extensions that can be honoured, or that change only how it would be lit.
const BEARABLE: [&str; 3] = ["KHR_texture_transform", "KHR_materials_", "KHR_lights_punctual"];

pub struct Container<'c> {
    pub document: Document,
    buffers: Vec<Cow<'c, [u8]>>,
}

impl<'c> Container<'c> {
    pub fn new(reader: &mut Reader, bytes: &'c [u8]) -> Result<Self, Diagnostic> {
        let (json, mut binary) = match bytes {
            [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] => {
                let stated = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
                if !(12..=bytes.len()).contains(&stated) {
                    return Err(reader.fault(format!("it has {} bytes, where its header says {stated}", bytes.len())));
                }
                Glb::from_slice(bytes).map(|glb| (glb.json, glb.bin)).map_err(|error| reader.fault(error))?
            }
            _ => (bytes.into(), None),
        };
        let root: Root = serde_json::from_str(&encoding_rs::UTF_8.decode(&json).0)
            .map_err(|error| reader.fault(format!("it is not glTF 2.0: {error}")))?;
        check(&root).map_err(|cause| reader.fault(cause))?;
        let buffer = |buffer: &gltf::json::Buffer| match &buffer.uri {
            Some(uri) => bytes_at(reader, uri).map(Cow::Owned),
            None => binary.take().ok_or_else(|| reader.fault("a buffer has no data")),
        };
        let buffers = root.buffers.iter().map(buffer).collect::<Result<_, _>>()?;
        Ok(Self { document: Document::from_json_without_validation(root), buffers })
    }

    pub fn buffer(&self, buffer: &gltf::Buffer) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(|bytes| &**bytes)
    }

    pub fn view(&self, index: usize) -> Option<&[u8]> {
        let view = self.document.views().nth(index)?;
        self.buffer(&view.buffer())?.get(view.offset()..)?.get(..view.length())
    }
}

pub fn named_file(uri: &str) -> Option<Cow<'_, str>> {
    (!uri.starts_with("data:")).then(|| percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
}

pub fn bytes_at(reader: &mut Reader, uri: &str) -> Result<Vec<u8>, Diagnostic> {
    if let Some(name) = named_file(uri) {
        let path = reader.locate(reader.path, &name)?;
        return reader
            .bytes(&path)
            .map_err(|fault| Diagnostic::about(reader.path, fault.code, format!("its data is in {}", fault.message)));
    }
    let decoded = data_url::DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
    decoded.map(|(bytes, _)| bytes).ok_or_else(|| reader.fault("the data of a `data:` URI is corrupt"))
}

/// The library's own checks, after those for lack of which it would panic.
fn check(root: &Root) -> Result<(), String> {
    if let Some(name) =
        root.extensions_required.iter().find(|name| !BEARABLE.iter().any(|start| name.starts_with(start)))
    {
        return Err(format!("it needs the extension {name}, which is not supported: export it without that"));
    }
    let attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| primitive.attributes.values());
    if let Some(index) = attributes.map(|index| index.value()).find(|index| *index >= root.accessors.len()) {
        return Err(format!("the index of accessor {index} is out of range"));
    }
    let of_views = root.buffer_views.iter().flat_map(|view| [view.byte_length, view.byte_offset.unwrap_or_default()]);
    let of_sparse = root.accessors.iter().flat_map(|accessor| &accessor.sparse);
    let sizes = (root.accessors.iter().flat_map(|accessor| [accessor.count, accessor.byte_offset.unwrap_or_default()]))
        .chain(of_sparse.flat_map(|sparse| [sparse.count, sparse.indices.byte_offset, sparse.values.byte_offset]));
    if let Some(size) = of_views.chain(sizes).find(|size| size.0 > u32::MAX.into()) {
        return Err(format!("a size or offset of {} is past any limit", size.0));
    }
    let mut first = None;
    root.validate(root, Place::new, &mut |place, error| {
        // Bounds are worked out afresh, and a texture with no image is only left out.
        let is_spare = [".min", ".max", ".source"].iter().any(|end| place().as_str().ends_with(end))
            && error != Invalid::IndexOutOfBounds;
        if !is_spare && error != Invalid::Unsupported {
            first.get_or_insert_with(|| format!("{}: {}", place(), error.to_string().to_lowercase()));
        }
    });
    first.map_or(Ok(()), Err)
}
