/** Set by both builds, from scripts/kernel-version.ts. */
declare const KERNEL_VERSION: string;
