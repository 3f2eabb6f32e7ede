//! H.264, High profile, with CAVLC. `source/parameters.rs` gives Vulkan the same parameter sets as structures.

use chromacheck_core::model::Size;
use chromacheck_core::request::Codec;

use super::Blocks;
use super::writer::Writer;

const I_PCM: u32 = 25;

pub fn parameter_sets(size: Size, padding: [u32; 2]) -> Vec<u8> {
    let mut sps = Writer::parameter_set(&[0x67]);
    sps.bits(8, 100); // profile_idc
    sps.bits(8, 0); // the constraint flags
    sps.bits(8, 51); // level_idc
    sps.golomb(0); // seq_parameter_set_id
    sps.golomb(1); // chroma_format_idc
    sps.golomb(0); // bit_depth_luma_minus8
    sps.golomb(0); // bit_depth_chroma_minus8
    sps.bits(2, 0); // no transform bypass, no scaling matrix
    sps.golomb(0); // log2_max_frame_num_minus4
    sps.golomb(2); // pic_order_cnt_type
    sps.golomb(1); // max_num_ref_frames
    sps.flag(false); // gaps_in_frame_num_value_allowed_flag
    sps.golomb(size.width / Codec::BLOCK - 1);
    sps.golomb(size.height / Codec::BLOCK - 1);
    sps.flag(true); // frame_mbs_only_flag
    sps.flag(true); // direct_8x8_inference_flag
    sps.crop(padding);
    sps.flag(false); // vui_parameters_present_flag

    let mut pps = Writer::parameter_set(&[0x68]);
    pps.golomb(0); // pic_parameter_set_id
    pps.golomb(0); // seq_parameter_set_id
    pps.bits(2, 0); // CAVLC, no field order
    (0..3).for_each(|_| pps.golomb(0)); // one slice group, one reference in each list
    pps.bits(3, 0); // no weighted prediction
    (0..3).for_each(|_| pps.golomb(0)); // QP and QS 26, no chroma offset
    pps.flag(true); // deblocking_filter_control_present_flag
    pps.bits(2, 0); // no constrained intra prediction, no redundant pictures
    [sps.finish(), pps.finish()].concat()
}

pub fn slice(blocks: &Blocks) -> Vec<u8> {
    let mut slice = Writer::slice(&[0x65]);
    slice.golomb(0); // first_mb_in_slice
    slice.golomb(7); // slice_type: I, as every slice of the picture is
    slice.golomb(0); // pic_parameter_set_id
    slice.bits(4, 0); // frame_num
    slice.golomb(0); // idr_pic_id
    slice.bits(2, 0); // dec_ref_pic_marking
    slice.golomb(0); // slice_qp_delta
    slice.golomb(1); // disable_deblocking_filter_idc
    for block in 0..blocks.count() {
        slice.golomb(I_PCM);
        slice.align();
        blocks.write(block, 8, &mut slice);
    }
    slice.finish()
}
