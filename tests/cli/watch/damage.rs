//! Recordings that hold what no valid program does.

use ash::vk::Format;

use super::*;

#[test]
fn a_view_of_a_plane_of_a_packed_image_is_left_out() {
    let Some(cinema) = Cinema::new("video.frag -DPLANES") else { return };
    cinema.watch_blind("", "planes").exits(0);
    let file = &cinema.recorded_files()[0];
    let [planar, packed] =
        [Format::G8_B8R8_2PLANE_420_UNORM, Format::G8B8G8R8_422_UNORM].map(|it| it.as_raw().to_string());
    let recorded = std::fs::read_to_string(file).unwrap().replace(&planar, &packed);
    std::fs::write(file, recorded.replace(r#""plane":1"#, r#""plane":0"#)).unwrap();
    run(&mut cinema.chromacheck("watch --from out/recording")).exits(2).says("has no planes");
}
