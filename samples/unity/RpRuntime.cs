// The runtime of rptools for C#: its session calls, by P/Invoke. It needs nothing from Unity. See rp-runtime(3).
// SPDX-License-Identifier: MIT
using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace RpTools
{
    public enum Kind { Block, Hold, Gap, Pad, Shot, Boss, Checkpoint, Cue, Prop, Spike, Slide, Spring, Enemy, Coin, Unknown }
    public enum Tint { None = -1, Red, Blue, Green, Black }
    public enum Control { Red, Blue, Green, Black, Jump, Act, Release, Retry, Slide, Stand, None }
    public enum Result { Waiting, Early, OnTime, Late, Jumped, Missed, Passed, Collected }
    public enum Status { Running, Fallen, Finished }
    public enum NewsKind
    {
        Judged, HoldKept, HoldDropped, ShotHit, Reached, WrongColor, TookOff, Landed, Fell, Retried, Finished,
        Collected, Announced
    }

    // Times are seconds in the song. X runs along the level and Z is up, in game units.

    [StructLayout(LayoutKind.Sequential)]
    public struct State
    {
        public double Time, X, Z, RetryTime, EndTime, Score;
        public Status Status;
        public bool Won;
        public Tint Color;
        public bool Solid, Airborne, Sliding;
        public int Combo, BestCombo, Falls, LivesLeft;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct News
    {
        public double Time, Error; // a later press has a positive error
        public NewsKind Kind;
        public int Piece; // or -1
        public Result Result;
        public bool Pressed, Held;
        public int Points;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Piece
    {
        public double Time, EndTime, X, Z, Left, Right, Bottom, Top;
        public Kind Kind;
        public Tint Color;
        public bool Low, Shown;
        public Result Result;
        public bool Held;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Slab
    {
        public double FromTime, ToTime, Left, Right, Z;
    }

    /// <summary>A course, and one run along it.</summary>
    public sealed class Session : IDisposable
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "rp_runtime";
#endif
        const CallingConvention C = CallingConvention.Cdecl;
        /// <summary>In place of a piece, for the level's own properties.</summary>
        public const int Level = -1;

        IntPtr handle;

        /// <param name="course">The bytes that rp-export --format course wrote.</param>
        public Session(byte[] course)
        {
            IntPtr fault;
            handle = rp_session_open(course, course.Length, out fault);
            if (handle == IntPtr.Zero)
                throw new InvalidDataException(FromUtf8(fault));
        }

        ~Session() { rp_session_close(handle); }

        public void Dispose()
        {
            rp_session_close(handle);
            handle = IntPtr.Zero;
            GC.SuppressFinalize(this);
        }

        public void Start(double from = double.NegativeInfinity) => rp_session_start(Open, from);
        public void Advance(double time) => rp_session_advance(Open, time);
        public void Move(double time, Control control) => rp_session_move(Open, time, control);

        public State State
        {
            get
            {
                State state;
                rp_session_get_state(Open, out state);
                return state;
            }
        }

        /// <summary>Take all of it in every frame.</summary>
        public bool NextNews(out News news) => rp_session_next_news(Open, out news);
        /// <summary>Pieces count from 0, in order of time. False past the last.</summary>
        public bool GetPiece(int index, out Piece piece) => rp_session_get_piece(Open, index, out piece);
        /// <summary>Replaces the slab with the next stretch of level ground. Set its ToTime to begin.</summary>
        public bool NextSlab(ref Slab slab, double until) => rp_session_next_slab(Open, ref slab, until);

        /// <summary>Such as "id", "type", "label" or "props.colour"; null if it is absent.</summary>
        public string Text(int piece, string name) => FromUtf8(rp_session_text(Open, piece, ToUtf8(name)));
        public double Number(int piece, string name, double fallback) => rp_session_number(Open, piece, ToUtf8(name), fallback);
        public double X(double time) => rp_session_x(Open, time);
        public double Beat(double time) => rp_session_beat(Open, time);
        /// <summary>An audio clock that moves in lumps, made smooth by any steady clock.</summary>
        public double Smooth(double wallTime, double audioTime) => rp_session_smooth(Open, wallTime, audioTime);

        IntPtr Open
        {
            get
            {
                if (handle == IntPtr.Zero)
                    throw new ObjectDisposedException(nameof(Session));
                return handle;
            }
        }

        static byte[] ToUtf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

        static string FromUtf8(IntPtr text)
        {
            if (text == IntPtr.Zero)
                return null;
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0)
                length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        // A bool is marshalled as 32 bits, which is what the runtime has.
        [DllImport(Library, CallingConvention = C)] static extern IntPtr rp_session_open(byte[] bytes, int size, out IntPtr fault);
        [DllImport(Library, CallingConvention = C)] static extern void rp_session_close(IntPtr session);
        [DllImport(Library, CallingConvention = C)] static extern void rp_session_start(IntPtr session, double from);
        [DllImport(Library, CallingConvention = C)] static extern void rp_session_advance(IntPtr session, double time);
        [DllImport(Library, CallingConvention = C)] static extern void rp_session_move(IntPtr session, double time, Control control);
        [DllImport(Library, CallingConvention = C)] static extern void rp_session_get_state(IntPtr session, out State state);
        [DllImport(Library, CallingConvention = C)] static extern bool rp_session_next_news(IntPtr session, out News news);
        [DllImport(Library, CallingConvention = C)] static extern bool rp_session_get_piece(IntPtr session, int index, out Piece piece);
        [DllImport(Library, CallingConvention = C)] static extern bool rp_session_next_slab(IntPtr session, ref Slab slab, double until);
        [DllImport(Library, CallingConvention = C)] static extern IntPtr rp_session_text(IntPtr session, int piece, byte[] name);
        [DllImport(Library, CallingConvention = C)] static extern double rp_session_number(IntPtr session, int piece, byte[] name, double fallback);
        [DllImport(Library, CallingConvention = C)] static extern double rp_session_x(IntPtr session, double time);
        [DllImport(Library, CallingConvention = C)] static extern double rp_session_beat(IntPtr session, double time);
        [DllImport(Library, CallingConvention = C)] static extern double rp_session_smooth(IntPtr session, double wall, double audio);
    }
}
