//! The edits that give machines the image of another Kubernetes release.

use std::sync::LazyLock;

use cluster_lifecycle_engine::model::KubernetesVersion;
use cluster_lifecycle_engine::model::upgrade::{Edit, FieldPath};
use regex::Regex;
use serde_json::Value;

use super::releases::Releases;

/// The most that the name of a template can have, less the longest ending that is given to it.
const LONGEST_STEM: usize = 230;

/// For each listed image at or below `place`, the edit to the image of the same name in another release.
/// None if no image there is listed.
pub fn image_edits(
    releases: &Releases,
    (object, place): (&Value, FieldPath),
    [from, to]: [KubernetesVersion; 2],
) -> Result<Option<Vec<Edit>>, String> {
    let mut edits = None;
    let mut next = Vec::from_iter(place.get(object).map(|value| (place, value)));
    while let Some((field, value)) = next.pop() {
        let members = value.as_object().into_iter().flatten().rev();
        next.extend(members.map(|(key, value)| (field.clone().member(key), value)));
        let entries = value.as_array().map_or(&[][..], Vec::as_slice).iter().enumerate().rev();
        next.extend(entries.map(|(index, value)| (field.clone().entry(index), value)));
        let Some(image) = value.as_str().map(str::to_owned).or(value.as_number().map(ToString::to_string))
        else {
            continue;
        };
        let Some(name) = releases.name_of_image(&image, from) else { continue };
        let new = releases.get(to).and_then(|offer| offer.images.get(name));
        let new = new.ok_or_else(|| format!("--releases has no image \"{name}\" for v{to}; add it"))?;
        edits.get_or_insert_with(Vec::new).extend((*new != image).then(|| Edit::put(field, new)));
    }
    Ok(edits)
}

/// From `web-md-0` or `web-md-0-v1-33-1` to `web-md-0-v1-34-1`.
pub fn template_name(old: &str, KubernetesVersion { minor, patch }: KubernetesVersion) -> String {
    static ENDING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-v1[.-]\d+([.-]\d+)?$").expect("a valid pattern"));
    let stem = ENDING.replace(old, "");
    format!("{}-v1-{minor}-{patch}", &stem[..stem.floor_char_boundary(LONGEST_STEM)])
}
