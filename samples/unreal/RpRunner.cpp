// SPDX-License-Identifier: MIT
#include "RpRunner.h"

#include "AudioDevice.h"
#include "Components/AudioComponent.h"
#include "Engine/World.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "rp_runtime.h"

static const double LeadInSeconds = 1.0;

ARpRunner::ARpRunner()
{
    PrimaryActorTick.bCanEverTick = true;
    Song = CreateDefaultSubobject<UAudioComponent>(TEXT("Song"));
    Song->bAutoActivate = false;
    Song->bAllowSpatialization = false;
    SetRootComponent(Song);
}

void ARpRunner::BeginPlay()
{
    Super::BeginPlay();
    TArray<uint8> Bytes;
    const char* Fault = "it cannot be read";
    if (FFileHelper::LoadFileToArray(Bytes, *FPaths::Combine(FPaths::ProjectContentDir(), CoursePath)))
    {
        Session = rp_session_open(Bytes.GetData(), Bytes.Num(), &Fault);
    }
    if (!Session)
    {
        UE_LOG(LogTemp, Error, TEXT("%s: %s"), *CoursePath, UTF8_TO_TCHAR(Fault));
        return;
    }
    CentimetresPerUnit = 100.0 / rp_session_number(Session, -1, "units_per_metre", 100.0);
    rp_session_state State;
    rp_session_get_state(Session, &State);
    PlayFrom(State.time_s);
}

void ARpRunner::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
    rp_session_close(Session);
    Session = nullptr;
    Super::EndPlay(EndPlayReason);
}

double ARpRunner::AudioClock() const
{
    const FAudioDevice* Device = GetWorld()->GetAudioDeviceRaw();
    return Device ? Device->GetAudioClock() : FPlatformTime::Seconds();
}

double ARpRunner::SongTime()
{
    return rp_session_smooth(Session, FPlatformTime::Seconds(), AudioClock() - ZeroAudioClock) - Latency;
}

void ARpRunner::PlayFrom(double Time)
{
    Song->Stop();
    ZeroAudioClock = AudioClock() + LeadInSeconds - Time;
    bSongIsDue = true;
}

void ARpRunner::Press(ERpControl Control)
{
    if (!Session)
    {
        return;
    }
    const double Time = SongTime();
    rp_session_state State;
    rp_session_get_state(Session, &State);
    if (Control <= ERpControl::Black || Time >= State.time_s) // not in the lead-in
    {
        rp_session_move(Session, Time, static_cast<int32>(Control));
    }
}

void ARpRunner::Tick(float DeltaSeconds)
{
    Super::Tick(DeltaSeconds);
    if (!Session)
    {
        return;
    }
    if (bSongIsDue && AudioClock() >= ZeroAudioClock)
    {
        bSongIsDue = false;
        Song->Play(static_cast<float>(AudioClock() - ZeroAudioClock));
    }
    const double Time = SongTime();
    rp_session_advance(Session, Time);
    rp_session_state State;
    rp_session_get_state(Session, &State);
    Score = static_cast<int64>(State.score);
    SetActorLocation(FVector(rp_session_x(Session, FMath::Min(Time, State.time_s)), 0.0, State.z) * CentimetresPerUnit);
    if (State.status == RP_RUN_FALLEN)
    {
        rp_session_move(Session, State.time_s, RP_CONTROL_RETRY);
        PlayFrom(State.retry_s);
    }
    // A listener may destroy the actor.
    for (rp_session_news News; Session && rp_session_next_news(Session, &News);)
    {
        const char* Id = News.piece >= 0 ? rp_session_text(Session, News.piece, "id") : "";
        OnTold.Broadcast(static_cast<ERpNews>(News.kind), FString(UTF8_TO_TCHAR(Id)), static_cast<ERpResult>(News.result));
    }
}
