"""A watcher for Linux.

The kernel queues an event before the call that caused it returns, so a queue that has been read to its end holds every
earlier change. That needs no cookie file in the user's repository. watchfiles cannot give this proof: it drops the
kernel's word that the queue overflowed, and a later cookie arrives all the same.
"""

import errno
import os
import sys
from pathlib import Path

import psutil

from backstay.sync.watching import Touch

# On any other, such as NFS, FUSE or a virtual machine's shared folder, files can change behind the kernel's back.
_LOCAL_SYSTEMS = ("ext2", "ext3", "ext4", "xfs", "btrfs", "bcachefs", "f2fs", "zfs", "tmpfs", "overlay", "rootfs")
_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")
_NOT_A_FOLDER = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


def new_watcher(most_folders: int) -> "Inotify | None":
    if sys.platform != "linux":
        return None
    try:
        # The user's editor needs watches too.
        return Inotify(min(most_folders, int(_LIMIT.read_text("ascii")) // 2))
    except OSError:
        return None


class Inotify:
    def __init__(self, most_folders: int) -> None:
        from inotify_simple import INotify, flags

        self._queue = INotify(nonblocking=True)
        self._most_folders = most_folders
        self._moves = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
        # A write through a memory map shows only when the file is closed.
        self._wanted = self._moves | flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.ONLYDIR
        self._losses = flags.Q_OVERFLOW | flags.UNMOUNT
        self._gone, self._is_folder = flags.IGNORED, flags.ISDIR
        # A folder that was renamed, or is reached through a link, has several names.
        self._names: dict[int, tuple[str, ...]] = {}
        self._local_devices: set[int] = set()

    def __del__(self) -> None:
        if hasattr(self, "_queue"):
            self._queue.close()

    @property
    def is_blind(self) -> bool:
        return bool(self._queue.closed)

    def fileno(self) -> int:
        return int(self._queue.fileno())

    def cover(self, folder: str) -> None:
        if self.is_blind:
            return
        try:
            number = self._queue.add_watch(folder, self._wanted)
            is_seen = self._is_local(folder) and len(self._names) < self._most_folders
        except OSError as error:
            if error.errno in _NOT_A_FOLDER:
                return
            is_seen = False
        if not is_seen:
            self._queue.close()
        elif folder not in (names := self._names.get(number, ())):
            self._names[number] = (*names, folder)

    def take(self) -> list[Touch] | None:
        if self.is_blind:
            return None
        touches, is_whole = [], True
        for number, mask, _, name in dict.fromkeys(self._queue.read(timeout=0)):
            if mask & self._losses:
                is_whole = False
            elif mask & self._gone:
                self._names.pop(number, None)
            elif name:
                came_or_went, is_folder = bool(mask & self._moves), bool(mask & self._is_folder)
                for folder in self._names.get(number, ()):
                    touches.append(Touch(os.path.join(folder, name), came_or_went, is_folder))
        return touches if is_whole else None

    def _is_local(self, folder: str) -> bool:
        if (device := os.stat(folder).st_dev) not in self._local_devices:
            real = Path(folder).resolve()
            around = [mount for mount in psutil.disk_partitions(all=True) if real.is_relative_to(mount.mountpoint)]
            # Of two on one place, the later hides the earlier.
            nearest = max(reversed(around), key=lambda mount: len(mount.mountpoint), default=None)
            if nearest is None or nearest.fstype not in _LOCAL_SYSTEMS:
                return False
            self._local_devices.add(device)
        return True
