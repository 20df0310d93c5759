import { spawnSync } from "node:child_process";
import { loadFfmpegCore } from "../../src/cli/ffmpeg-core.ts";

export const hasSystemFfmpeg = spawnSync("ffmpeg", ["-version"]).status === 0;

async function runCore(program, video, args) {
  const core = await loadFfmpegCore();
  core.FS.writeFile("in", video);
  core[program]("-v", "error", ...args.split(" "));
  return Buffer.from(core.FS.readFile("out"));
}

/** ffprobe's and ffmpeg's view of a video, by way of ffmpeg.wasm's core, so that nothing need be installed. */
export async function inspectVideo(video) {
  const probed = await runCore("ffprobe", video, "-count_frames -show_streams -show_packets -of json in -o out");
  const {
    streams: [stream],
    packets,
  } = JSON.parse(probed);
  const rgb = await runCore(
    "exec",
    video,
    "-i in -vsync passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 out",
  );
  const frameBytes = stream.width * stream.height * 3;
  const frames = Array.from({ length: rgb.length / frameBytes }, (_, at) =>
    rgb.subarray(at * frameBytes, (at + 1) * frameBytes),
  );
  const times = packets.map((packet) => Number(packet.pts_time)).sort((a, b) => a - b);
  return { stream, frames, times, seconds: times.at(-1) + Number(packets.at(-1).duration_time) };
}
