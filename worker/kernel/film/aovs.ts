// The path tracer's arbitrary output variables (AOVs): floats, each summed over a pixel's samples.

export const LUMINANCE = [0.2126, 0.7152, 0.0722] as const;

/**
 * Marks a pixel that shows only a shadow catcher over a transparent background. Its `light` stands for its transparency,
 * so that the denoiser smooths the shadow. No real surface has such an albedo, which keeps the two apart in the filter.
 */
export const MATTE = { coverage: -1, albedo: 100 };

/** Where each field starts. Colours and the normal take three words. */
export const AOVS = {
  /** All the radiance, `direct` included. */
  light: 0,
  /** 1 for each sample that a transparent background does not show through, or else `MATTE.coverage` in all. */
  coverage: 3,
  /**
   * The albedo of the first surface that is not specular, times those of the specular ones before it. For the sky it is
   * 0 if that is `direct`, and otherwise its radiance up to 1.
   */
  albedo: 4,
  /** The square of the luminance of `light` without `direct`. */
  squares: 7,
  /** That surface's shading normal in the world. 0 for the sky. */
  normal: 8,
  /** The path's length up to that surface. 0 for the sky. */
  depth: 11,
  /** The emission and sky that are seen before any bounce. They need no denoising. */
  direct: 12,
  /** Adaptive sampling leaves this short of `settings.samples` in some pixels. */
  samples: 15,
} as const;

export const AOV_WORDS = 16;
export const ALL_AOV_WORDS = Array.from({ length: AOV_WORDS }, (_, word) => word);
