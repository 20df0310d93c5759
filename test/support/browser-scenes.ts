const glide = (from, to, seconds) => ({
  keyframes: [
    { time: 0, value: from },
    { time: seconds, value: to },
  ],
});

/** Path-traced balls under a sky of one known colour. No two frames are alike. */
export const rollingBalls = (settings) => ({
  version: 1,
  settings: { integrator: "path", bounces: 6, ...settings },
  camera: { position: [0, 1.6, 7], target: [0, 1, 0] },
  sky: "#28c83c",
  objects: [
    { type: "plane", material: { type: "diffuse", color: [0.8, 0.2, 0.6] } },
    { type: "sphere", translate: [-2.1, 1, 0], material: { type: "metal", color: 0.9, fuzz: 0.2 } },
    { type: "sphere", translate: [2.1, 1, 0], material: { type: "diffuse", color: [0.9, 0.4, 0.1] } },
    { type: "sphere", translate: glide([0, 1, -2], [0, 1, 2], settings.duration), material: { type: "glass" } },
  ],
});
export const SKY_RGB = [0x28, 0xc8, 0x3c];
