// As driver.c, through the C# binding.
using System;
using System.IO;
using System.Linq;
using System.Text;
using RpTools;

static class Driver
{
    static readonly StringBuilder trace = new StringBuilder();

    static double Us(double seconds) => Math.Floor(seconds * 1e6 + 0.5);

    static string Line(string letter, params object[] values) =>
        letter + " " + string.Join(" ", values.Select(Convert.ToInt64));

    static void Write(string letter, params object[] values) => trace.AppendLine(Line(letter, values));

    static void Describe(Session session)
    {
        Piece p;
        for (int i = 0; session.GetPiece(i, out p); i++)
            trace.AppendLine(Line("p", Us(p.EndTime), p.Kind, p.Color, p.Low, p.Shown, p.Result, Math.Floor(p.Right),
                Math.Floor(p.Top)) + " " + session.Text(i, "id"));
        for (var slab = new Slab(); session.NextSlab(ref slab, 99);)
            Write("g", Math.Floor(session.X(slab.FromTime)), Us(session.Beat(slab.ToTime)), Math.Floor(slab.Z));
    }

    static void Main()
    {
        Session session = null;
        foreach (string[] words in File.ReadLines("cases.txt").Select(line => line.Split(' ')))
        {
            if (words[0] == "c")
            {
                session?.Dispose();
                session = new Session(File.ReadAllBytes(words[1] + ".course"));
                Describe(session);
                continue;
            }
            if (words[0] == "s")
                session.Start(long.Parse(words[1]) / 1e6);
            else
                session.Move(long.Parse(words[1]) / 1e6, (Control)int.Parse(words[2]));
            for (News n; session.NextNews(out n);)
                Write("n", Us(n.Time), n.Kind, n.Piece, n.Result, n.Pressed, n.Held, Us(n.Error), n.Points);
            State s = session.State;
            Write("s", Us(s.Time), s.Status, s.Won, s.Color, s.Solid, s.Airborne, s.Sliding, s.Score, s.Combo,
                s.BestCombo, s.Falls, s.LivesLeft, Us(s.RetryTime), Math.Floor(s.X), Math.Floor(s.Z));
        }
        Console.Write(trace);
    }
}
