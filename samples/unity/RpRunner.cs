// Runs its object along a course, in time with the song. It has never been run in Unity. See rp-runtime(3).
// SPDX-License-Identifier: MIT
using System;
using UnityEngine;

namespace RpTools
{
    [RequireComponent(typeof(AudioSource))]
    public sealed class RpRunner : MonoBehaviour
    {
        const double LeadIn = 1; // seconds from a start or a retry to the run, for the song to be scheduled

        [Tooltip("From rp-export --format course, saved with the extension .bytes")]
        public TextAsset course;
        [Tooltip("For each Kind, in order: something one unit wide and high, or nothing")]
        public GameObject[] piecePrefabs = new GameObject[(int)Kind.Unknown + 1];
        public GameObject groundPrefab;
        [Tooltip("How late the player's presses arrive, in seconds")]
        public double latency;
        [Tooltip("Turn this off, and call Press, to use the Input System package or controls of your own")]
        public bool readsKeys = true;

        public event Action<News> Told;
        public Session Session { get; private set; }
        public double SongTime { get; private set; }

        AudioSource song;
        GameObject[] pieces;
        double unitsPerMetre, zeroDspTime;

        public void Press(Control control)
        {
            if (control <= Control.Black || SongTime >= Session.State.Time) // not in the lead-in
                Session.Move(SongTime, control);
        }

        void Awake()
        {
            song = GetComponent<AudioSource>();
            song.playOnAwake = false;
            Session = new Session(course.bytes);
            unitsPerMetre = Session.Number(Session.Level, "units_per_metre", 100);
        }

        void Start()
        {
            Piece piece;
            var made = new System.Collections.Generic.List<GameObject>();
            while (Session.GetPiece(made.Count, out piece))
            {
                GameObject prefab = (int)piece.Kind < piecePrefabs.Length ? piecePrefabs[(int)piece.Kind] : null;
                made.Add(prefab ? Instantiate(prefab) : null);
            }
            pieces = made.ToArray();
            State state = Session.State;
            var slab = new Slab { ToTime = state.Time - 5 };
            while (groundPrefab && Session.NextSlab(ref slab, state.EndTime + 5))
                Fit(Instantiate(groundPrefab), slab.Left, slab.Right, slab.Z - unitsPerMetre, slab.Z);
            PlayFrom(state.Time);
        }

        void Update()
        {
            SongTime = Session.Smooth(Time.realtimeSinceStartupAsDouble, AudioSettings.dspTime - zeroDspTime) - latency;
            if (readsKeys)
                ReadKeys();
            Session.Advance(SongTime);
            for (News news; Session.NextNews(out news);)
                Told?.Invoke(news);

            State state = Session.State;
            if (state.Status == Status.Fallen)
            {
                Session.Move(state.Time, Control.Retry);
                PlayFrom(state.RetryTime);
                state = Session.State;
            }
            transform.position = Place(Session.X(Math.Min(SongTime, state.Time)), state.Z);
            Piece piece;
            for (int i = 0; Session.GetPiece(i, out piece); i++)
            {
                if (!pieces[i])
                    continue;
                bool isStruck = piece.Kind == Kind.Block && piece.Result >= Result.Early && piece.Result <= Result.Late;
                pieces[i].SetActive(piece.Shown && !isStruck && piece.Result != Result.Collected);
                Fit(pieces[i], piece.Left, piece.Right, piece.Bottom, piece.Top);
            }
        }

        void OnDestroy() => Session?.Dispose();

        // The song is scheduled on the audio clock, so that dspTime tells where it is to the sample.
        void PlayFrom(double time)
        {
            zeroDspTime = AudioSettings.dspTime + LeadIn - time;
            SongTime = time - LeadIn;
            song.Stop();
            if (!song.clip || time >= song.clip.length)
                return;
            song.timeSamples = (int)(Math.Max(time, 0) * song.clip.frequency);
            song.PlayScheduled(zeroDspTime + Math.Max(time, 0));
        }

        void ReadKeys()
        {
            if (Input.GetKeyDown(KeyCode.A)) Press(Control.Red);
            if (Input.GetKeyDown(KeyCode.S)) Press(Control.Blue);
            if (Input.GetKeyDown(KeyCode.D)) Press(Control.Green);
            if (Input.GetKeyDown(KeyCode.F)) Press(Control.Black);
            if (Input.GetKeyDown(KeyCode.Space)) Press(Control.Jump);
            if (Input.GetKeyDown(KeyCode.J)) Press(Control.Act);
            if (Input.GetKeyUp(KeyCode.J)) Press(Control.Release);
            if (Input.GetKeyDown(KeyCode.L)) Press(Control.Slide);
            if (Input.GetKeyUp(KeyCode.L)) Press(Control.Stand);
        }

        Vector3 Place(double x, double z) => new Vector3((float)(x / unitsPerMetre), (float)(z / unitsPerMetre), 0);

        void Fit(GameObject thing, double left, double right, double bottom, double top)
        {
            thing.transform.position = Place((left + right) / 2, (bottom + top) / 2);
            thing.transform.localScale = Place(right - left, top - bottom) + Vector3.forward;
        }
    }
}
