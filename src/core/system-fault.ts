import { release } from "node:os";

export interface System {
  readonly platform: string;
  readonly arch: string;
  /** The kernel's. */
  readonly release: string;
}

/** Darwin 23 is macOS 14, for which the binaries of SQLite and llama.cpp were built. */
const OLDEST_DARWIN = 23;

const thisSystem = (): System => ({ platform: process.platform, arch: process.arch, release: release() });

/** What to do where a binary doesn't load on Windows or macOS, if the system is the likely cause. */
export function systemFault({ platform, arch, release } = thisSystem()): string | undefined {
  if (platform === "darwin" && Number.parseInt(release, 10) < OLDEST_DARWIN)
    return "coldread needs macOS 14 (Sonoma) or later. Update macOS, under System Settings, General, Software Update.";
  if (platform !== "win32") return undefined;
  return arch === "x64"
    ? "Windows seems to lack Microsoft's Visual C++ runtime. Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe, or ask your IT department to, and try again."
    : "On Windows, coldread needs the x64 build of Node.js, even on an Arm computer. Install that, and then coldread again.";
}
