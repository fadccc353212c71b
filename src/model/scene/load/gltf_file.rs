//! The container of a glTF or a GLB: its checked description, and the bytes that this refers to.

use std::borrow::Cow;

use gltf::json::validation::{Checked, Error as Invalid, Validate};
use gltf::json::{Path as Place, Root};
use gltf::{Document, Glb};
use serde_json::value::RawValue;

use super::Reader;
use super::words::quoted;
use crate::base::diagnostic::Diagnostic;

/// The extensions that are honoured.
const SUPPORTED: [&str; 5] = [
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "EXT_texture_webp",
];

/// Starts of the names of extensions that change no shape. A model that requires one is shown without it.
const BEARABLE: [&str; 6] =
    ["KHR_materials_", "KHR_lights_", "KHR_texture_", "EXT_texture_", "EXT_lights_", "MSFT_texture_"];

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
        let text = without_animations(reader, encoding_rs::UTF_8.decode(&json).0);
        let mut root: Root =
            serde_json::from_str(&text).map_err(|error| reader.fault(format!("it is not glTF 2.0: {error}")))?;
        drop(text);
        report_unread(reader, &root);
        drop_unknown_attributes(reader, &mut root);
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

/// Animations are never read, and the library refuses those that drive anything but a node.
fn without_animations<'t>(reader: &mut Reader, text: Cow<'t, str>) -> Cow<'t, str> {
    #[derive(serde::Deserialize)]
    struct Outline<'o> {
        #[serde(borrow)]
        animations: &'o RawValue,
    }
    let Ok(Outline { animations }) = serde_json::from_str(&text) else { return text };
    if !animations.get().contains('{') {
        return text;
    }
    reader.leave_out("animation");
    // The lines stay, so that an error further on has the right number.
    let empty = format!("[{}]", "\n".repeat(animations.get().matches('\n').count()));
    text.replacen(animations.get(), &empty, 1).into()
}

fn report_unread(reader: &mut Reader, root: &Root) {
    for (is_present, what) in [
        (!root.skins.is_empty(), "skins beyond their saved pose"),
        (!root.cameras.is_empty(), "cameras"),
        (root.scenes.len() > 1, "all scenes but the default one"),
    ] {
        if is_present {
            reader.leave_out(what);
        }
    }
    for name in root.extensions_used.iter().chain(&root.extensions_required) {
        if name == "KHR_lights_punctual" {
            reader.leave_out("lights");
        } else if !SUPPORTED.contains(&name.as_str()) {
            reader.leave_out(format!("the extension {}", quoted(name)));
        }
    }
}

/// The name of a custom attribute should start with `_`. The library has no name for one that does not.
fn drop_unknown_attributes(reader: &mut Reader, root: &mut Root) {
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        if primitive.attributes.remove(&Checked::Invalid).is_some() {
            reader.leave_out("custom attributes whose names lack a `_`");
        }
    }
}

/// The library's own checks, after those for lack of which it would panic.
fn check(root: &Root) -> Result<(), String> {
    let is_bearable = |name: &str| SUPPORTED.contains(&name) || BEARABLE.iter().any(|start| name.starts_with(start));
    if let Some(name) = root.extensions_required.iter().find(|name| !is_bearable(name)) {
        return Err(format!("it needs the extension {name}, which is not supported: export it without that"));
    }
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let attributes = primitives.clone().flat_map(|primitive| primitive.attributes.values());
    let targets = primitives.flat_map(|primitive| primitive.targets.iter().flatten());
    let shifts = targets.flat_map(|target| [&target.positions, &target.normals, &target.tangents]).flatten();
    if let Some(index) =
        attributes.chain(shifts).map(|index| index.value()).find(|index| *index >= root.accessors.len())
    {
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
        // Bounds are worked out afresh, a texture with no image is only left out, and an accessor with no data is zeros.
        let is_spare = [".min", ".max", ".source", ".bufferView"].iter().any(|end| place().as_str().ends_with(end))
            && error != Invalid::IndexOutOfBounds;
        if !is_spare && error != Invalid::Unsupported {
            first.get_or_insert_with(|| format!("{}: {}", place(), error.to_string().to_lowercase()));
        }
    });
    first.map_or(Ok(()), Err)
}
