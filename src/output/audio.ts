import { checkRoom, FfmpegFailure, type Encoder } from "./encoder.ts";
import { words } from "./ffmpeg-arguments.ts";
import type { VideoFormat } from "./formats.ts";

export type SoundFormat = Exclude<VideoFormat, "gif">;

export interface Soundtrack {
  name: string;
  content: Blob;
  /** Where in the file the video begins. */
  startSeconds: number;
  /** The video's length. */
  seconds: number;
}

/** No playlists, which would have ffmpeg open other files and addresses. */
const CONTAINERS = "wav,w64,aiff,caf,mp3,flac,ogg,aac,mov,matroska";

const CODING: Record<SoundFormat, string> = {
  mp4: "-c:a aac -b:a 192k",
  webm: "-c:a libvorbis -q:a 6",
  mov: "-c:a pcm_s24le",
};

function causeOf({ log, message }: FfmpegFailure): string {
  if (log.some((line) => line.includes("matches no streams"))) return "it has no sound in it";
  const isForeign = log.some((line) => /Invalid data|not on whitelist|End of file|Invalid argument/.test(line));
  return isForeign ? "it is damaged, or is not WAV, MP3, FLAC, Ogg, AAC, M4A, AIFF or a video with sound" : message;
}

/** The sound alone, cut to the video's length or filled up with silence. Made first, so that a bad file costs no wait. */
export async function encodeAudio(encoder: Encoder, sound: Soundtrack, format: SoundFormat): Promise<Blob> {
  const [start, seconds] = [sound.startSeconds, sound.seconds].map((each) => each.toFixed(6));
  const filters = [
    "aformat=sample_rates=44100|48000:channel_layouts=mono|stereo",
    "asetpts=N/SR/TB",
    "apad",
    `atrim=start=${start}:duration=${seconds}`,
    "asetpts=N/SR/TB",
  ];
  try {
    return await encoder.run({
      arguments: ({ file }) => [
        ...words(`-protocol_whitelist file -format_whitelist ${CONTAINERS} -i`),
        file("sound"),
        ...words(`-map 0:a:0 -map_metadata -1 -map_chapters -1 -af ${filters.join()} ${CODING[format]}`),
      ],
      files: { sound: sound.content },
      output: `out.${format}`,
    });
  } catch (cause) {
    if (!(cause instanceof FfmpegFailure)) throw cause;
    throw new Error(`${sound.name} cannot be the audio track: ${causeOf(cause)}.`, { cause });
  }
}

/** `video` is a file's pieces, and `audio` comes from `encodeAudio`. Neither is encoded again. */
export function withAudio(encoder: Encoder, video: Blob[], audio: Blob, format: SoundFormat): Promise<Blob> {
  checkRoom(encoder, [...video, audio], "Leave out the audio track, or choose a lower quality.");
  const layout = format === "webm" ? "" : " -movflags +faststart";
  return encoder.run({
    arguments: ({ file }) => ["-i", file("video"), "-i", file("audio"), ...words(`-map 0:v -map 1:a -c copy${layout}`)],
    files: { video: new Blob(video), audio },
    output: `out.${format}`,
  });
}
